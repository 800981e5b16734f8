ALTER TABLE owner_keys ADD COLUMN stock_only BIGINT NOT NULL DEFAULT 0;

CREATE TABLE stock (
    business TEXT NOT NULL,
    -- In lower case.
    sku TEXT NOT NULL,
    -- Null once the figure is withdrawn.
    available BIGINT,
    pushed_at BIGINT NOT NULL,
    -- Rises with each figure of a business, so that a runtime can ask for what is new to it.
    version BIGINT NOT NULL,
    PRIMARY KEY (business, sku)
);
CREATE INDEX stock_by_version ON stock (business, version);
