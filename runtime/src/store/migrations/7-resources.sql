-- What it takes, as JSON. For a booking that is older than this column, `=` and its service's name.
ALTER TABLE bookings ADD COLUMN takes TEXT NOT NULL DEFAULT '=';
-- New whenever it takes a slot. A sum of stamps tells whether a part of a diary has changed.
ALTER TABLE bookings ADD COLUMN stamp BIGINT NOT NULL DEFAULT 0;
-- The starts and ends that it had before it was moved, as JSON.
ALTER TABLE bookings ADD COLUMN former_times TEXT NOT NULL DEFAULT '[]';
ALTER TABLE bookings ADD COLUMN remind_at BIGINT;
-- Why the content no longer allows it, and a hash of the content that it was last held against.
ALTER TABLE bookings ADD COLUMN conflict TEXT;
ALTER TABLE bookings ADD COLUMN checked_with TEXT NOT NULL DEFAULT '';
UPDATE bookings SET takes = '=' || substr(service, 1, 500),
    stamp = (SELECT seq FROM leads WHERE leads.lead_id = bookings.lead_id)
WHERE status IN ('pending', 'confirmed');
CREATE INDEX bookings_in_diary ON bookings (business, busy_until, starts_at, ends_at, created_at, stamp, takes, status)
WHERE status IN ('pending', 'confirmed');
CREATE INDEX bookings_to_come ON bookings (busy_until, business, checked_with, status)
WHERE status IN ('pending', 'confirmed');
CREATE INDEX bookings_by_contact ON bookings (business, contact, busy_until);
CREATE INDEX bookings_by_caller ON bookings (business, caller, busy_until) WHERE caller IS NOT NULL;
CREATE INDEX bookings_to_remind ON bookings (remind_at) WHERE status = 'confirmed' AND remind_at IS NOT NULL;

CREATE TABLE blocks (
    id TEXT PRIMARY KEY,
    business TEXT NOT NULL,
    -- Whose time it is, as JSON.
    staff TEXT NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    reason TEXT,
    stamp BIGINT NOT NULL,
    -- As for a booking.
    conflict TEXT,
    checked_with TEXT NOT NULL
);
CREATE INDEX blocks_by_time ON blocks (business, ends_at);

-- When its site last changed in any way. `loaded_at` follows only the roster.
ALTER TABLE runtimes ADD COLUMN changed_at BIGINT NOT NULL DEFAULT 0;
