{% autoescape off %}sh -e <<'INSTALL'
cd "$(mktemp -d)"
curl -fsS --capath {{ authorities }} -o shipper '{{ script_url }}'
echo '{{ checksum }}  shipper' | sha256sum --check --quiet
install -D -m 755 shipper /usr/local/bin/site-portal-shipper
install -d -m 700 /etc/site-portal-shipper
cat > /etc/site-portal-shipper/{{ name }}.json <<'END'
{{ settings }}
END
cat > /etc/systemd/system/site-portal-shipper@.service <<'END'
[Unit]
Description=Send accounting logs to Site Portal
[Service]
Type=oneshot
ExecStart=/usr/local/bin/site-portal-shipper /etc/site-portal-shipper/%i.json
ProtectSystem=strict
CapabilityBoundingSet=CAP_DAC_READ_SEARCH
NoNewPrivileges=yes
Nice=10
END
cat > /etc/systemd/system/site-portal-shipper@.timer <<'END'
[Timer]
OnActiveSec=0
OnCalendar=*:0/10
[Install]
WantedBy=timers.target
END
systemctl daemon-reload
systemctl enable site-portal-shipper@{{ name }}.timer
systemctl restart site-portal-shipper@{{ name }}.timer
INSTALL{% endautoescape %}
