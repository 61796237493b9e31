"""What scontrol and condor_status print, cut down to a few of their values."""


def node(name="wn1", cores=8, state="IDLE", more="", partitions="grid", gres="(null)"):
    return (
        f"NodeName={name} Arch=x86_64 CoresPerSocket=4  CPUAlloc=0 CPUEfctv={cores} CPUTot=128 "
        f"CPULoad=N/A Gres={gres} NodeAddr={name} Version=24.05.4 "
        "OS=Linux 5.14.0-503.el9.x86_64 #1 SMP PREEMPT_DYNAMIC Tue Jan  7 09:00:00 UTC 2025  "
        f"RealMemory={cores * 2048} AllocMem=0 State={state} ThreadsPerCore=2 "
        f"Partitions={partitions}  CfgTRES=cpu={cores},mem=62.50G AllocTRES= {more}\n"
    )


def partition(name="grid", time="2-00:00:00", memory="MaxMemPerNode=UNLIMITED"):
    return (
        f"PartitionName={name} AllowGroups=ALL DefaultTime=NONE MaxTime={time} Nodes=wn[1-3] "
        f"State=UP TotalCPUs=48 DefMemPerCPU=2048 {memory} TRES=cpu=44,node=6\n"
    )


def ad(machine="wn1.example.org", cores=8, **more):
    attributes = {
        "CondorVersion": '"$CondorVersion: 24.0.3 2025-01-03 BuildID: 777902 $"',
        "Machine": f'"{machine}"',
        "MyType": '"Machine"',
        "OpSysAndVer": '"AlmaLinux9"',
        "Start": 'TARGET.Owner =!= "scontrol "',
        "TotalCpus": f"{cores}.0",
        "TotalMemory": cores * 3072,
    }
    return "".join(f"{name} = {value}\n" for name, value in (attributes | more).items()) + "\n"
