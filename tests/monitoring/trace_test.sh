#!/bin/bash
# shellcheck disable=SC2016  # The conditions are jq's.
# shellcheck source=tests/monitoring/common.sh
source tests/monitoring/common.sh
export GYRE_TRACE=trace.json

# As docs/settings.md says.
repair() { sed -i '$ s/.*/]/' trace.json; }

for plan in concurrent generational conservative; do
  echo "Under the $plan plan"
  export GYRE_PLAN=$plan
  run work
  [[ ! -s errors ]]
  is_sound trace.json
  holds trace.json '.[0].pid == $run.pid' 'count("barrier fault") == $run.faults' \
    '[count("cycle ("), count("mark"), count("sweep"), count("return memory")] | all(. == $run.cycles)' \
    'count("cycle (growth)") > 0' 'on("subject") | count("cycle (request)") > 0' \
    'map(select(.ph == "C" and .name == "live")) | max_by(.ts).args.bytes == $run.live'
  case $plan in
    concurrent)
      holds trace.json 'count("local collection") == $run.local' 'count("compact") > 0' \
        'on("subject") | count("barrier fault") > 0' 'on("gyre-collector") | count("mark") > 0' \
        '[on("left"), on("right")] | all(count("local collection") > 0)' 'count("handshake") > 0'
      ;;
    generational)
      holds trace.json 'count("compact") > 0 and count("move a batch") > 0' \
        '[on("left"), on("right")] | all(count("minor collection") > 0)'
      ;;
    conservative) holds trace.json 'count("wait for a cycle") > 0 and count("stop the world") > 0' ;;
  esac
  run exit_amid_work
  is_sound trace.json
done
unset GYRE_PLAN

echo "Assists"
run outrun_marking
holds trace.json 'on("subject") | count("assist") > 0'

echo "No event is lost while the writer is held up"
run flood
is_sound trace.json
holds trace.json 'count("local collection") == $run.local and $run.local > 3000'

echo "Names stay text"
run name_threads 'a"b\c' '"}},{"x":"' $'\n\t\x01\x7f' 'éß€😀' $'\xff\xc0\xaf.\xed\xa0\x80' \
  $'cut\xe2\x82' $'\xf4\x90\x80\x80' '%s%n 15 letters'
is_sound trace.json
holds trace.json '[names[]] | sort == (["a\"b\\c", "\"}},{\"x\":\"", "\n\t\u0001\u007f", "éß€😀",
  "\ufffd\ufffd\ufffd.\ufffd\ufffd\ufffd", "cut\ufffd\ufffd", "\ufffd" * 4, "%s%n 15 letters"] | sort)'

echo "After a crash, only the last bracket is missing"
for how in crash fatal; do
  run_to_its_death die $how
  echo ']' >>trace.json
  is_sound trace.json
  holds trace.json 'count("local collection") == $run.local and count("cycle (") == 1'
done

echo "After a kill, every cycle is there"
run_to_its_death die kill
repair
holds trace.json 'count("cycle (") == 1'

echo "Children leave the file to their parent"
run have_children "${subject[@]}" collect
says 'cannot write .*/trace.json: another process is writing it; put %p in the name'
[[ $(wc -l <errors) == 1 && $(echo trace*) == trace.json ]]
is_sound trace.json
holds trace.json '.[0].pid == $run.pid' 'count("local collection") == 10 and count("cycle (") == 1'

echo "With %p, each process that uses Gyre has a file of its own"
GYRE_TRACE=each.%p.%p run have_children "${subject[@]}" collect
files=$(jq -r '"each.\(.pid).\(.pid)"' figures)
[[ ! -s errors && $(printf '%s\n' each.* | sort) == "$(sort <<<"$files")" ]]
holds "$(tail -n 1 <<<"$files")" 'count("local collection") == 10 and count("cycle (") == 1'
children=$(head -n 2 <<<"$files")
for file in $children; do
  is_sound "$file"
  holds "$file" ".[0].pid == ${file##*.}" 'count("local collection") == 0 and count("cycle (") == 1'
done

echo "The program goes on when the trace cannot"
run reuse_descriptors programs_file
says 'the trace ends here: cannot write .*/trace.json: the program has closed it'
[[ -e programs_file && ! -s programs_file ]]
run run_out_of_room
says 'the trace ends here: cannot write .*/trace.json: File too large'
(($(wc -l <errors) == 1))
repair
holds trace.json 'count("cycle (") > 0'

echo "The option comes before the variable"
rm trace.json*
run configure "by option.json"
is_sound "by option.json"
[[ ! -e trace.json ]]

echo "Paths that cannot be written"
refuses() {
  GYRE_TRACE=$1 run_to_its_death collect
  says "^gyre: fatal: GYRE_TRACE.*$2"
}
mkfifo pipe
refuses missing/trace.json "cannot write .*/missing/trace.json: No such file or directory"
refuses . "Is a directory"
refuses pipe "it is not a regular file"
refuses /dev/null "it is not a regular file"
refuses "$(printf '%05000d' 7)" "is too long"
refuses 1 "give it the name of a file"
GYRE_TRACE=0 run collect
[[ ! -e 0 && ! -e 1 ]]
