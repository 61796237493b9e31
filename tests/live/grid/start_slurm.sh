#!/bin/sh
set -e
here=$(dirname "$0")
install -m 644 "$here/slurm.conf" "$here/gres.conf" /etc/slurm
install -m 600 "$here/slurmdbd.conf" /etc/slurm
mkdir -p /run/munge /var/log/munge /var/spool/slurmctld /var/spool/slurmd-wn1
mknod /run/gpu0 c 1 3

mungekey --create --keyfile /run/munge.key
munged --force --key-file /run/munge.key --seed-file /run/munge.seed
database="--no-defaults --user=root --datadir=/var/spool/mariadb --innodb-log-file-size=16M"
mariadb-install-db $database --skip-test-db
mariadbd $database --bind-address=127.0.0.1 --socket=/run/mariadb.sock --skip-grant-tables &
until mariadb-admin --socket=/run/mariadb.sock ping; do sleep 1; done
slurmdbd
until sacctmgr --immediate add cluster example; do sleep 1; done
slurmctld
slurmd -N wn1
until sinfo --noheader --states=idle | grep -q wn1; do sleep 1; done
