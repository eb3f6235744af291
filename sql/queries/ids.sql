-- Ways in which two IDs can be alike.

-- name: macros
CREATE OR REPLACE TEMP MACRO bare(id) AS regexp_replace(upper(id), '[^\pL0-9]', '', 'g');
CREATE OR REPLACE TEMP MACRO unpadded(id) AS bare(regexp_replace(id, '(^|[^0-9])0+', '\1', 'g'));
CREATE OR REPLACE TEMP MACRO respelt(one, other) AS
    bare(one) = bare(other) OR unpadded(one) = unpadded(other);
-- IDs that are respelt share this, and it is far quicker to work out for everyone.
CREATE OR REPLACE TEMP MACRO skeleton(id) AS translate(upper(id), '0 -_/.:#', '');
CREATE OR REPLACE TEMP MACRO form(id) AS translate(upper(id), '012345678', '999999999');
