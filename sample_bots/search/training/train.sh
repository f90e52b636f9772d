#!/bin/sh
# Trains the weights again, from nothing: for the table sizes given, or else for all.
# HANDS sets how many hands each learns from. The tables are trained side by side.
set -eu
cd "$(dirname "$0")/.."

usual_hands() {
    case $1 in
        4) echo 3000000 ;;
        2 | 3) echo 500000 ;;
        6 | 8) echo 200000 ;;
        *) echo "No table has $1 players. Choose from 2, 3, 4, 6 and 8." >&2; return 2 ;;
    esac
}

[ $# -gt 0 ] || set -- 2 3 4 6 8
for players; do usual_hands "$players" > /dev/null; done

work=$(mktemp -d)
trainers=
# A shell's background jobs ignore Ctrl-C, so they must be stopped from here.
trap 'kill $trainers 2> /dev/null || true; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

native=-march=native
[ "$(uname -m)" = x86_64 ] || native=
cc -O3 $native -std=gnu11 -fno-math-errno -ffinite-math-only -fno-signed-zeros -fno-trapping-math \
    -DTRAINING -o "$work/train" training/*.c game.c hand.c weights.c policy.c chance.c -lm

for players; do
    "$work/train" "$players" "${HANDS:-$(usual_hands "$players")}" > "$work/$players-players.bin" &
    trainers="$trainers $!"
done
for trainer in $trainers; do wait "$trainer"; done
trainers=
mv "$work"/*-players.bin weights/
