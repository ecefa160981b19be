// A switch names a step of a protocol. The step is left out if the verifier's environment has a
// variable of that name, so one verifier serves a model and all its broken versions.

// The space tells Spin that this call has no side effect.
#define KEEPS(step) c_expr { !getenv (#step) }

#define BIT(member) (1 << (member))
#define HAS(set, member) (((set) & BIT(member)) != 0)
