#!/bin/sh
set -e
export ARC_CONFIG=/run/arc.conf
install -m 644 "$(dirname "$0")/arc.conf" $ARC_CONFIG
mkdir -p /run/client /var/spool/arc/jobstatus
cd /run/client
arcctl --config $ARC_CONFIG test-ca init
arcctl --config $ARC_CONFIG test-ca hostcert
arcctl --config $ARC_CONFIG test-ca usercert --username Tester
# Or else A-REX spends minutes on making its own.
openssl genpkey -genparam -algorithm DH -pkeyopt group:ffdhe2048 -out /var/spool/arc/jobstatus/dhparam.pem
/usr/share/arc/arc-arex-start
/usr/share/arc/arc-arex-ws-start
arcproxy --cert client-*-cert.pem --key client-*-key.pem
