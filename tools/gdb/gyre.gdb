# gdb -x gyre.gdb PROGRAM
#
# Passes the faults that Gyre serves. Stops on any other, with the faulting code just above
# "<signal handler called>" in the backtrace, and on each of Gyre's warnings and fatal errors.

handle SIGSEGV nostop noprint pass
handle SIGURG nostop noprint pass

set breakpoint pending on
break gyre_on_program_fault
break gyre_on_report
