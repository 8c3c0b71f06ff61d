"""An invented estate in the form of `dmpmqcfg -a`, the same on every run.

The queue managers stand in a ring of sender and receiver channels, and are all in one cluster. Each has 500
queues of ten teams. Team 1 is everywhere, and T001.REQ.0000 is a local queue on each.
"""

import random
from pathlib import Path

QUEUES = 500
TEAMS_ON_EACH = 10
TEAMS_FOR_EACH_QMGR = 3
USES = ("REQ", "RPLY", "EVT", "AUDIT", "BACKOUT")

# What a dump prints although nobody chose it. That is most of its text.
ANY_QUEUE = {
    "CLUSNL": "' '", "CLUSTER": "' '", "CLWLPRTY": "0", "CLWLRANK": "0", "CUSTOM": "' '", "DEFBIND": "OPEN",
    "DEFPRESP": "SYNC", "DEFPRTY": "0", "DEFPSIST": "NO", "DESCR": "' '", "PUT": "ENABLED", "SCOPE": "QMGR",
}
READABLE_QUEUE = ANY_QUEUE | {"DEFREADA": "NO", "GET": "ENABLED", "PROPCTL": "COMPAT"}
ANY_TOPIC = dict.fromkeys(("DEFPSIST", "DURSUB", "PUB", "PUBSCOPE", "SUB", "SUBSCOPE", "USEDLQ"), "ASPARENT")
UNCHOSEN = {
    "QREMOTE": ANY_QUEUE,
    "QALIAS": READABLE_QUEUE | {"TARGTYPE": "QUEUE"},
    "QLOCAL": READABLE_QUEUE
    | dict.fromkeys(("BOQNAME", "CLCHNAME", "INITQ", "PROCESS", "STREAMQ", "TRIGDATA"), "' '")
    | dict.fromkeys(("ACCTQ", "CLWLUSEQ", "IMGRCOVQ", "MONQ", "STATQ"), "QMGR")
    | dict.fromkeys(("HARDENBO", "NOTRIGGER", "SHARE"), "")
    | dict.fromkeys(("BOTHRESH", "TRIGMPRI", "CURDEPTH", "IPPROCS", "OPPROCS"), "0")
    | dict.fromkeys(("QSVCINT", "RETINTVL"), "999999999")
    | {
        "CRDATE": "2025-01-20", "CRTIME": "08.30.00", "DEFSOPT": "SHARED", "DEFTYPE": "PREDEFINED", "DISTL": "NO",
        "MAXDEPTH": "5000", "MAXFSIZE": "DEFAULT", "MAXMSGL": "4194304", "MSGDLVSQ": "PRIORITY",
        "NPMCLASS": "NORMAL", "QDEPTHHI": "80", "QDEPTHLO": "20", "QDPHIEV": "DISABLED", "QDPLOEV": "DISABLED",
        "QDPMAXEV": "ENABLED", "QSVCIEV": "NONE", "STRMQOS": "BESTEF", "TRIGDPTH": "1", "TRIGTYPE": "FIRST",
        "USAGE": "NORMAL",
    },
    "TOPIC": ANY_TOPIC | {"CLUSTER": "' '", "DESCR": "' '", "WILDCARD": "PASSTHRU"},
    "CHANNEL": dict.fromkeys(("DESCR", "MCAUSER", "RCVEXIT", "SCYEXIT", "SENDEXIT", "SSLPEER"), "' '")
    | {"HBINT": "300", "MAXMSGL": "4194304", "SSLCIPH": "'ANY_TLS13'", "TRPTYPE": "TCP"},
}
ALTERED = {"ALTDATE": "2025-02-03", "ALTTIME": "17.45.10"}
# No command can set these, so a dump has them as comments.
READ_ONLY = {*ALTERED, "CRDATE", "CRTIME", "CURDEPTH", "DEFTYPE", "IPPROCS", "OPPROCS"}
OF_MQM = {
    "QUEUE": "BROWSE,CHG,CLR,DLT,DSP,GET,INQ,PASSALL,PASSID,PUT,SET,SETALL,SETID",
    "TOPIC": "CHG,CLR,CTRL,DLT,DSP,PASSALL,PASSID,PUB,RESUME,SETALL,SETID,SUB",
    "CHANNEL": "CHG,CTRL,CTRLX,DLT,DSP",
}


def statement(start: str, parameters: dict[str, str]) -> str:
    lines = [start]
    for keyword, value in parameters.items():
        margin = "*  " if keyword in READ_ONLY else "   "
        lines.append(margin + (f"{keyword}({value})" if value else keyword))
    return " +\n".join(lines) + "\n"


class QueueManager:
    def __init__(self, number: int) -> None:
        self.name, self.address = f"QM{number:03}", f"10.20.{number // 256}.{number % 256}"
        self.conname = f"'{self.address}(1414)'"
        self.random = random.Random(number)
        self.statements: list[str] = []

    def define(self, noun: str, name: str, **chosen: str) -> None:
        first = {"CHLTYPE": chosen["CHLTYPE"]} if noun == "CHANNEL" else {}
        rest = dict(sorted((UNCHOSEN[noun] | ALTERED | chosen).items()))
        self.statements.append(statement(f"DEFINE {noun}('{name}')", first | rest | {"REPLACE": ""}))
        kind = noun if noun in OF_MQM else "QUEUE"
        self.allow("mqm", OF_MQM[kind], name, kind)

    def allow(self, group: str, authorities: str, profile: str = "self", kind: str = "QUEUE") -> None:
        kind = "QMGR" if profile == "self" else kind
        record = {"PROFILE": f"'{profile}'", "GROUP": f"'{group}'", "OBJTYPE": kind, "AUTHADD": authorities}
        self.statements.append(statement("SET AUTHREC", record))

    def chlauth(self, channel: str, **record: str) -> None:
        self.statements.append(statement(f"SET CHLAUTH('{channel}')", record | ALTERED | {"ACTION": "REPLACE"}))

    def inbound(self, channel: str, kind: str, user: str, record: dict[str, str], **chosen: str) -> None:
        """A channel that is shut, but for the callers whom `record` maps to `user`."""
        self.define("CHANNEL", channel, CHLTYPE=kind, MCAUSER="'*NOACCESS'", SSLCAUTH="REQUIRED", **chosen)
        self.chlauth(channel, **record, USERSRC="MAP", MCAUSER=f"'{user}'")

    def set_up(self, repository: "QueueManager") -> None:
        settings = {"CHLAUTH": "ENABLED", "DEADQ": "'SYSTEM.DEAD.LETTER.QUEUE'", "FORCE": ""}
        self.statements.append(statement("ALTER QMGR", settings))
        self.define("QLOCAL", "SYSTEM.CLUSTER.TRANSMIT.QUEUE", USAGE="XMITQ")
        for queue in ("ADMIN.COMMAND", "CLUSTER.COMMAND", "DEAD.LETTER"):
            self.define("QLOCAL", f"SYSTEM.{queue}.QUEUE")
        self.chlauth("*", TYPE="BLOCKUSER", USERLIST="'*MQADMIN'")
        self.chlauth("*", TYPE="ADDRESSMAP", ADDRESS="'*'", USERSRC="NOACCESS")
        members = {"TYPE": "SSLPEERMAP", "SSLPEER": "'CN=QM*,O=Example'"}
        self.inbound(f"ALL.{self.name}", "CLUSRCVR", "mcauser", members, CLUSTER="'ALL'", CONNAME=self.conname)
        if repository is not self:
            seed = {"CHLTYPE": "CLUSSDR", "CLUSTER": "'ALL'", "CONNAME": repository.conname}
            self.define("CHANNEL", f"ALL.{repository.name}", **seed)
        self.allow("mca", "CONNECT,INQ,SETALL")
        for profile in ("**", "SYSTEM.CLUSTER.COMMAND.QUEUE", "SYSTEM.DEAD.LETTER.QUEUE"):
            self.allow("mca", "PUT,SETALL", profile)
        self.allow("mca", "NONE", "SYSTEM.**")
        self.allow("monitor", "CONNECT,DSP,INQ")
        self.allow("monitor", "DSP,INQ", "**")
        self.allow("monitor", "DSP,INQ,PUT", "SYSTEM.ADMIN.COMMAND.QUEUE")

    def link(self, partner: "QueueManager") -> None:
        self.define("QLOCAL", partner.name, USAGE="XMITQ")
        sender = {"CHLTYPE": "SDR", "CONNAME": partner.conname, "XMITQ": f"'{partner.name}'"}
        self.define("CHANNEL", f"{self.name}.{partner.name}", **sender)
        caller = {"TYPE": "QMGRMAP", "QMNAME": f"'{partner.name}'", "ADDRESS": f"'{partner.address}'"}
        self.inbound(f"{partner.name}.{self.name}", "RCVR", "mcauser", caller)

    def host(self, team: int, partners: list["QueueManager"]) -> None:
        prefix, app, ops, read = f"T{team:03}", *groups_of(team)
        for group, authorities, profile in (
            (app, "BROWSE,GET,INQ,PUT", "**"), (ops, "BROWSE,CLR,DSP,INQ", "**"), (read, "BROWSE,INQ", "EVT.*")
        ):
            self.allow(group, "CONNECT,INQ")
            self.allow(group, authorities, f"{prefix}.{profile}")
        for topic, group, authorities in ((prefix, app, "PUB,RESUME,SUB"), (f"{prefix}.NEWS", read, "SUB")):
            self.define("TOPIC", topic, TOPICSTR=f"'{topic.lower().replace('.', '/')}'")
            self.allow(group, authorities, topic, "TOPIC")
        client = {"TYPE": "SSLPEERMAP", "SSLPEER": f"'CN=svc{team:03},O=Example'"}
        self.inbound(f"{prefix}.CLIENT", "SVRCONN", f"svc{team:03}", client)
        by_password = {"USERSRC": "CHANNEL", "CHCKCLNT": "REQUIRED"}
        self.chlauth(f"{prefix}.CLIENT", TYPE="ADDRESSMAP", ADDRESS="'10.30.*'", **by_password)
        local = [f"{prefix}.REQ.0000"]
        self.define("QLOCAL", local[0])
        for number in range(1, QUEUES // TEAMS_ON_EACH):
            name, draw = f"{prefix}.{self.random.choice(USES)}.{number:04}", self.random.random()
            if draw < 0.12:
                partner = f"'{self.random.choice(partners).name}'"
                self.define("QREMOTE", name, RNAME="'T001.REQ.0000'", RQMNAME=partner, XMITQ=partner)
            elif draw < 0.28:
                self.define("QALIAS", name, TARGET=f"'{self.random.choice(local)}'")
            else:
                self.define("QLOCAL", name, CLUSTER="'ALL'" if draw < 0.38 else "' '")
                local.append(name)

    def share_queues(self, teams: list[int]) -> None:
        """Lets teams put to some queues of other teams."""
        defined = [text.split("'")[1] for text in self.statements if text.startswith("DEFINE Q")]
        for queue in self.random.sample([name for name in defined if name.startswith("T")], QUEUES // 7):
            self.allow(groups_of(self.random.choice(teams))[0], "INQ,PUT", queue)

    def dump(self) -> str:
        channel_records, records = (
            [text for text in self.statements if text.startswith(start)] for start in ("SET CHLAUTH", "SET AUTHREC")
        )
        objects = [text for text in self.statements if not text.startswith("SET")]
        return (
            "* Script generated on 2025-02-04   at 07.00.00\n"
            f"* Queue manager name: {self.name}\n"
            "* Queue manager platform: UNIX\n"
            f"* Command issued: dmpmqcfg -m {self.name} -a\n"
            f"{''.join(objects + channel_records + records)}"
            "* Script ended on 2025-02-04   at 07.00.01\n"
            f"* ChlAuthRec count: {len(channel_records)}\n"
            f"* AuthRec count: {len(records)}\n"
        )


def groups_of(team: int) -> list[str]:
    return [f"t{team:03}-{role}" for role in ("app", "ops", "read")]


def members(teams: range) -> str:
    """In the form of /etc/group."""
    listed = [("mqm", ["mqm"]), ("mca", ["mcauser"]), ("monitor", ["mqmon"])]
    for team in teams:
        staff = [f"u{team:03}{letter}" for letter in "abcdef"]
        listed += zip(groups_of(team), ([f"svc{team:03}"], staff[:3], staff))
    return "".join(f"{group}:x:{2000 + at}:{','.join(users)}\n" for at, (group, users) in enumerate(listed))


def write_estate(folder: Path, size: int) -> None:
    """At least four queue managers, so that there are teams enough."""
    folder.mkdir(parents=True, exist_ok=True)
    teams = range(1, size * TEAMS_FOR_EACH_QMGR + 1)
    (folder / "members.txt").write_text(members(teams))
    for at in range(size):
        # Each is dropped once written: a child's peak memory is never less than that of this process.
        qmgr = QueueManager(at + 1)
        partners = [QueueManager((at + step) % size + 1) for step in (-1, 1)]
        qmgr.set_up(QueueManager(1) if at else qmgr)
        for partner in partners:
            qmgr.link(partner)
        hosted = [1, *qmgr.random.sample(teams[1:], TEAMS_ON_EACH - 1)]
        for team in hosted:
            qmgr.host(team, partners)
        qmgr.share_queues(hosted)
        (folder / f"{qmgr.name}.mqsc").write_text(qmgr.dump())
