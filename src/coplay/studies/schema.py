"""The tables of a study's two databases. Step n takes schema n - 1 to schema n, and a new file takes all."""

SCHEMA = 2

DATA_STEPS = (
    (
        "CREATE TABLE study (manifest TEXT NOT NULL)",
        """CREATE TABLE participants (
            id TEXT PRIMARY KEY, token_hash TEXT UNIQUE NOT NULL, slot INTEGER NOT NULL, steps TEXT NOT NULL,
            step INTEGER NOT NULL, consent TEXT NOT NULL, joined REAL NOT NULL, active REAL NOT NULL,
            finished REAL)""",
        """CREATE TABLE answers (
            participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE, step INTEGER NOT NULL,
            answers TEXT NOT NULL, given REAL NOT NULL, PRIMARY KEY (participant, step))""",
        """CREATE TABLE games (
            participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE, step INTEGER NOT NULL,
            attempt INTEGER NOT NULL, status TEXT NOT NULL, cause TEXT NOT NULL, started REAL NOT NULL,
            closed REAL, PRIMARY KEY (participant, step, attempt))""",
    ),
    (
        "ALTER TABLE participants ADD COLUMN group_id TEXT",
        "ALTER TABLE participants ADD COLUMN member INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE participants ADD COLUMN apart INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE participants ADD COLUMN ended TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE participants ADD COLUMN waited REAL",
        "CREATE INDEX by_group ON participants (group_id)",
        "ALTER TABLE games ADD COLUMN seat INTEGER",
        "ALTER TABLE games ADD COLUMN shared TEXT",
        "ALTER TABLE games ADD COLUMN played_with TEXT NOT NULL DEFAULT 'agent'",
        "ALTER TABLE games ADD COLUMN stand_in_tick INTEGER",
        "ALTER TABLE games ADD COLUMN score INTEGER",
        "ALTER TABLE games ADD COLUMN rating TEXT",
        "CREATE TABLE erased (token_hash TEXT PRIMARY KEY, withdrew INTEGER NOT NULL) WITHOUT ROWID",
        "CREATE TABLE departures (outcome TEXT PRIMARY KEY, times INTEGER NOT NULL)",
    ),
)

RECRUITMENT_STEPS = (
    (
        # Without a rowid, the order of its rows does not tell who came when.
        """CREATE TABLE IF NOT EXISTS recruitment.recruits (
            participant TEXT PRIMARY KEY, recruit TEXT UNIQUE, code TEXT NOT NULL) WITHOUT ROWID""",
    ),
    ("ALTER TABLE recruitment.recruits ADD COLUMN parameters TEXT NOT NULL DEFAULT '{}'",),
)
