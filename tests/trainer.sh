#!/usr/bin/env bash
# Tests the program of the `trainer` preset, which has no Catch2: it links only LibTorch, and it learns.
set -euo pipefail
program=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

if [[ $(uname) == Linux ]]; then
  others=$(readelf --dynamic "$program" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' |
    grep -Ev '^(lib(torch_cpu|torch_cuda|c10|c10_cuda|stdc\+\+|gcc_s|m|c|pthread)\.so|ld-linux)' || true)
  [[ -z $others ]] || { echo "the trainer links $others" && exit 1; }
fi

"$program" generate work --crops --patients 60 --photos 400
"$program" train -w work --config compact --max-epochs 6 --threads 1 --set train.gpu.resident=true | tee summary.txt
"$program" embed -w work -o embeddings.csv

# The validation loss of the last epoch is below that of the start, and every kept photo has a row.
awk -F, 'NR == 2 { first = $6 } END { exit !(NR > 2 && $6 < first) }' work/runs/run-1/history.csv
[[ $(wc -l <embeddings.csv) -gt 380 ]]
