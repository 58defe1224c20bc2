#!/usr/bin/env bash
# Marking graphs and class graphs beside Spin's search, the largest nets' answers, and simulation.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"
RUNS=${RUNS:-3}
NETS=$DATA/nets

# beside_spin NET MOST_TOKENS DEPTH TARGET: Spin's compilation is left out of its time.
beside_spin() {
  local net=$NETS/pt/$1.pnml.gz ours
  "$ROOT/test/nets/promela.py" "$net" "$2" >net.pml
  spin -a net.pml >/dev/null
  cc -w -O2 -DNOREDUCE -DSAFETY -o pan pan.c
  /usr/bin/time -o spin.txt -f '%e %M' ./pan -m"$3" -w24 -n >pan.txt
  read -r spin_seconds spin_kilobytes <spin.txt
  [[ $(awk '/states, stored/ { print $1 }' pan.txt) == $(roy-check "$net" | jq .states) ]]
  ours=$(seconds "roy-check $net")
  ratio "roy-check: $1" "$ours" Spin "$spin_seconds" "$4"
  figure "  memory" "$(megabytes "roy-check $net") MB against $((spin_kilobytes / 1024)) MB"
}

if have spin; then
  beside_spin Kanban-PT-00005 5 2600000 10
  ratio "roy-check: crossing5, a class against a Kanban state" \
    "$(calc "$(RUNS=1 seconds "roy-check $NETS/tpn/crossing5.net") / 8557621")" Spin \
    "$(calc "$spin_seconds / 2546432")" 2
  beside_spin Peterson-PT-3 1 1000000 10
  beside_spin FMS-PT-00005 5 2900000 10
  beside_spin SatelliteMemory-PT-X01000Y0032 1000 7500000 10
  beside_spin DoubleExponent-PT-003 256 100000 10
fi
figure "roy-check: crossing5, bytes a class (target 100)" \
  "$(calc "int($(megabytes "roy-check $NETS/tpn/crossing5.net") * 1048576 / 8557621)")"
/usr/bin/time -o large.txt -f '%e s, %M KB (target 2 GB)' roy-check "$NETS/pt/Angiogenesis-PT-05.pnml.gz" >/dev/null
figure "roy-check: 42.7M markings" "$(<large.txt)"
answers=$("$ROOT/test/nets/published.py" "$NETS" 8000001 99999999)
figure "roy-check: right answers on the largest nets" "$answers"

steps=$(seconds "roy-check $NETS/tpn/crossing5.net -q 'P=? [ G far < 9 ]' -n 200 --steps 100000")
figure "roy-check: simulating crossing5" "$(calc "20 / $steps") M steps/s"
rows=$(seconds "roy-sim $NETS/tpn/crossing5.net -n 2000 >/dev/null")
figure "roy-sim: crossing5" "$(calc "2 / $rows") M rows/s"
