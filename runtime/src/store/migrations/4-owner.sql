ALTER TABLE leads ADD COLUMN status TEXT NOT NULL DEFAULT 'new';

CREATE TABLE owner_keys (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    business TEXT NOT NULL,
    read_only BIGINT NOT NULL,
    label TEXT,
    created_at BIGINT NOT NULL
);

CREATE TABLE drafts (
    seq SERIAL_KEY,
    draft_id TEXT NOT NULL UNIQUE,
    business TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    reason TEXT NOT NULL,
    patch TEXT NOT NULL,
    -- What the keys that it touches held when it was made.
    base TEXT NOT NULL
);
CREATE INDEX drafts_by_business ON drafts (business, seq);

CREATE TABLE tool_calls (
    business TEXT NOT NULL,
    day TEXT NOT NULL,
    tool TEXT NOT NULL,
    times BIGINT NOT NULL,
    PRIMARY KEY (business, day, tool)
);
CREATE INDEX tool_calls_by_day ON tool_calls (day);

CREATE TABLE questions (
    business TEXT NOT NULL,
    day TEXT NOT NULL,
    question TEXT NOT NULL,
    times BIGINT NOT NULL,
    PRIMARY KEY (business, day, question)
);
CREATE INDEX questions_by_day ON questions (day);
