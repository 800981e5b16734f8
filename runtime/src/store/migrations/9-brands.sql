ALTER TABLE owner_keys ADD COLUMN with_branches BIGINT NOT NULL DEFAULT 0;

-- The key of the brand that the business belonged to when the row was made, or nothing.
ALTER TABLE leads ADD COLUMN brand TEXT NOT NULL DEFAULT '';
ALTER TABLE drafts ADD COLUMN brand TEXT NOT NULL DEFAULT '';

CREATE TABLE tool_calls_by_brand (
    business TEXT NOT NULL,
    day TEXT NOT NULL,
    tool TEXT NOT NULL,
    times BIGINT NOT NULL,
    brand TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (business, day, tool, brand)
);
INSERT INTO tool_calls_by_brand SELECT business, day, tool, times, '' FROM tool_calls;
DROP TABLE tool_calls;
ALTER TABLE tool_calls_by_brand RENAME TO tool_calls;
CREATE INDEX tool_calls_by_day ON tool_calls (day);

CREATE TABLE questions_by_brand (
    business TEXT NOT NULL,
    day TEXT NOT NULL,
    question TEXT NOT NULL,
    times BIGINT NOT NULL,
    brand TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (business, day, question, brand)
);
INSERT INTO questions_by_brand SELECT business, day, question, times, '' FROM questions;
DROP TABLE questions;
ALTER TABLE questions_by_brand RENAME TO questions;
CREATE INDEX questions_by_day ON questions (day);
