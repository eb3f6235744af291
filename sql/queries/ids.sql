-- Ways in which two IDs can be alike.

-- name: macros
CREATE OR REPLACE TEMP MACRO bare(id) AS regexp_replace(upper(id), '[^\pL0-9]', '', 'g');
CREATE OR REPLACE TEMP MACRO unpadded(id) AS bare(regexp_replace(id, '(^|[^0-9])0+', '\1', 'g'));
CREATE OR REPLACE TEMP MACRO respelt(one, other) AS
    bare(one) = bare(other) OR unpadded(one) = unpadded(other);
-- IDs that are respelt share this, and it is far quicker to work out for everyone.
CREATE OR REPLACE TEMP MACRO skeleton(id) AS translate(upper(id), '0 -_/.:#', '');
CREATE OR REPLACE TEMP MACRO form(id) AS translate(upper(id), '012345678', '999999999');
-- The last two digits, by which an audit may be picked. None if it has no digit.
CREATE OR REPLACE TEMP MACRO ending(id) AS
    lpad(nullif(regexp_extract(id, '(\d{1,2})\D*$', 1), ''), 2, '0');

-- name: usual_ending
-- Of the latest people, how many there are and the share that the commonest last digit has.
WITH latest AS (SELECT person_id FROM episodes ORDER BY screened_on DESC LIMIT $people),
digits AS (SELECT count(*) AS people FROM latest GROUP BY right(ending(person_id), 1))
SELECT sum(people), max(people) / sum(people) FROM digits;
