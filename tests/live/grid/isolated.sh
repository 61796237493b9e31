#!/bin/sh
# Runs a command on a made-up host, ce.example.org, that has no network and leaves nothing behind.
# Slurm, ARC and a drain listen on every address, so their tests run only here. It needs root.
set -e
if [ $$ != 1 ]; then
    exec unshare --net --uts --mount --pid --kill-child --mount-proc sh "$0" "$@"
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo
hostname ce.example.org
for folder in /run /var/log /var/spool /etc/slurm /etc/grid-security /etc/systemd/system; do
    mkdir -p $folder
    mount -t tmpfs -o mode=755 none $folder
done
printf '127.0.0.1 localhost\n127.0.0.2 ce.example.org ce\n' > /run/hosts
mount --bind /run/hosts /etc/hosts
unset http_proxy https_proxy HTTP_PROXY HTTPS_PROXY
LIVE_GRID_HOST=1 "$@"
