-- A file's saves, each compared with those before it. 008_history.sql explains the columns.
-- A query that names {rows} is run on each of the three tables of rows.

-- name: unsettled
SELECT count(*) FILTER (reach IS NULL), count(*) FILTER (NOT settled) FROM saves;

-- name: last_days
SELECT
    save_id, min(dated), max(dated, $strays + 1) FILTER (dated <= $today),
    count(*) FILTER (dated <= $today)
FROM (
    SELECT save_id, screened_on AS dated FROM screening_rows
    UNION ALL
    SELECT save_id, tested_on FROM result_rows
)
RIGHT JOIN (SELECT save_id FROM saves WHERE reach IS NULL) USING (save_id)
GROUP BY save_id;

-- name: keep_reaches
UPDATE saves SET reach = incoming.reach FROM incoming WHERE saves.save_id = incoming.save_id;
UPDATE saves SET settled = true WHERE save_id IN (SELECT min(save_id) FROM saves GROUP BY file);

-- name: next_round
-- The first unsettled save of each file, beside every save of that file.
CREATE OR REPLACE TEMP TABLE lineage AS
SELECT
    save_id, digest, reach, due, digest NOT IN (FROM withdrawn) AS live,
    list(save_id) FILTER (save_id < due) OVER (
        PARTITION BY file ORDER BY save_id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING
    ) AS since
FROM saves JOIN (SELECT file, min(save_id) AS due FROM saves WHERE NOT settled GROUP BY ALL)
    USING (file);

SELECT count(*) FROM lineage;

-- name: merge
-- The new copy of a row stays, since it has today's line number, and takes the old one's past.
CREATE OR REPLACE TEMP TABLE twins AS
WITH copies AS MATERIALIZED (
    SELECT * EXCLUDE (line), row_number() OVER (
        PARTITION BY due, is_new, content ORDER BY last_save DESC, line
    ) AS turn
    FROM (
        SELECT
            rowid AS row_id, save_id, line, fate, judged_by, gaps,
            coalesce(first_save, save_id) AS first_save, coalesce(last_save, save_id) AS last_save,
            first_save IS NULL AS once,
            hash(*COLUMNS(* EXCLUDE (
                save_id, sheet, line, first_save, last_save, gaps, fate, judged_by
            ))) AS content
        FROM {rows}
    )
    JOIN (SELECT save_id, due, save_id = due AS is_new FROM lineage) USING (save_id)
    WHERE if(is_new, once, last_save < due)
)
SELECT new.row_id AS new_id, old.* FROM copies AS old JOIN copies AS new USING (due, content, turn)
WHERE new.is_new AND NOT old.is_new;

UPDATE {rows} SET
    first_save = twins.first_save, last_save = due, fate = twins.fate, judged_by = twins.judged_by
FROM twins WHERE {rows}.rowid = new_id;

DELETE FROM {rows} WHERE rowid IN (SELECT row_id FROM twins);

-- Apart and last, since to update a list is to write the row anew.
UPDATE {rows} SET gaps = list_concat(twins.gaps, since)
FROM twins JOIN lineage ON lineage.save_id = twins.last_save
WHERE {rows}.rowid = new_id AND (twins.gaps IS NOT NULL OR since IS NOT NULL);

DROP TABLE twins;

-- name: compare
-- The rows of each file that has lost some, as numbers that match where the rows do.
CREATE OR REPLACE TEMP TABLE compared AS
WITH
xrays AS MATERIALIZED (
    SELECT
        screening_rows.rowid AS row_id, save_id, first_save, last_save, gaps, fate, judged_by, due,
        sheet, line, parts, person_id, screened_on AS dated, site,
        hash(screened_at, product, version) AS slot, hash(score, age, sex) AS value,
        score IS NOT NULL OR age IS NOT NULL AS distinctive,
        hash(sex) AS sex, hash(age_band) AS age_band, hash(referral) AS class
    FROM screening_rows JOIN lineage USING (save_id) JOIN profiles USING (profile_id)
),
lines AS (
    SELECT due, person_id, dated AS screened_on, min(value) AS xray, bool_or(distinctive) AS distinctive
    FROM xrays WHERE parts > 1 GROUP BY ALL
),
every_kind AS (
    SELECT 'screening_rows' AS kind, * EXCLUDE (parts) FROM xrays
    UNION ALL BY NAME
    -- A result on a register's line goes where that line goes, so it takes the line's date.
    SELECT
        'result_rows' AS kind, result_rows.rowid AS row_id, result_rows.save_id, first_save,
        last_save, gaps, fate, judged_by, lineage.due, sheet, line,
        result_rows.person_id, coalesce(screened_on, tested_on) AS dated, site, cartridge,
        hash(culture, if(outcome > 'failed'::outcome, NULL, outcome), outcome IS NULL, pool) AS slot,
        hash(outcome, xray) AS value, distinctive, hash(outcome) AS class
    FROM result_rows JOIN lineage USING (save_id)
    -- Not by line number, since an unchanged X-ray has moved on to the new save without it.
    ASOF LEFT JOIN lines
        ON lines.due = lineage.due AND lines.person_id = result_rows.person_id
        AND if(parts > 1, tested_on, NULL) >= screened_on
    UNION ALL BY NAME
    SELECT
        'row_problems' AS kind, row_problems.rowid AS row_id, save_id, first_save, last_save, gaps,
        fate, judged_by, due, sheet, line, person_id, dated
    FROM row_problems JOIN lineage USING (save_id)
),
spanned AS MATERIALIZED (
    SELECT * REPLACE (
        coalesce(first_save, save_id) AS first_save, coalesce(last_save, save_id) AS last_save,
        coalesce(gaps, []) AS gaps
    )
    FROM every_kind
),
holders AS (
    SELECT due, first_save, last_save, gaps,
        max(save_id) FILTER (save_id < due) AS holder, bool_or(save_id = due) AS held
    FROM (SELECT DISTINCT due, first_save, last_save, gaps FROM spanned) JOIN lineage USING (due)
    WHERE live AND save_id BETWEEN first_save AND least(last_save, due)
        AND NOT list_contains(gaps, save_id)
    GROUP BY ALL
)
SELECT
    due, kind::ENUM ('screening_rows', 'result_rows', 'row_problems') AS kind, row_id, held,
    if(stands(fate, judged_by, holder), holder, NULL) AS cohort,
    coalesce(fate = 'queried' AND judged_by > holder, false) AS queried,
    hash(sheet) AS sheet, line, hash(person_id) AS person, hash(unpadded(person_id)) AS bare_id,
    dated, hash(site) AS site, if(cartridge IS NULL, NULL, hash(cartridge)) AS cartridge, slot, value,
    coalesce(distinctive, false) AS distinctive, sex, age_band, class
FROM spanned JOIN holders USING (due, first_save, last_save, gaps)
WHERE held OR cohort IS NOT NULL;

-- Months that the file left behind long ago are not fetched, unless this save touches them.
WITH
touched AS (
    SELECT DISTINCT cohort FROM compared
    WHERE held OR queried
        OR cohort IN (SELECT max(save_id) FROM lineage WHERE live AND save_id < due GROUP BY due)
        OR (due, person, dated) IN (SELECT due, person, dated FROM compared WHERE cohort IS NULL)
        OR (due, cartridge) IN (
            SELECT due, cartridge FROM compared WHERE cohort IS NULL AND cartridge IS NOT NULL
        )
),
wanted AS (FROM compared WHERE held OR cohort IN (FROM touched))
FROM wanted
WHERE due IN (SELECT due FROM wanted WHERE NOT held) AND due IN (SELECT save_id FROM live_saves);

-- name: saves
-- Of the same files.
SELECT
    save_id, due, digest, reach, lines, unended, answer,
    save_id IN (SELECT cohort FROM compared WHERE NOT queried AND cohort IS NOT NULL) AS holds_rows
FROM live_saves JOIN (SELECT save_id, due FROM lineage) USING (save_id)
WHERE save_id <= due
ORDER BY save_id;

-- name: keep_fates
UPDATE {rows} SET fate = incoming.fate::fate, judged_by = if(incoming.fate IS NULL, NULL, due)
FROM incoming WHERE {rows}.rowid = row_id AND coalesce(incoming.fate::fate, {rows}.fate) IS NOT NULL;

-- name: doubt_earlier
-- Saves that have left the inbox cannot be read again, and their dates were read as these were.
UPDATE {rows} SET fate = $fate::fate, judged_by = $due
WHERE rowid IN (SELECT row_id FROM compared WHERE due = $due AND NOT held AND kind = '{rows}')
    AND (fate IS NULL OR judged_by < $due);

-- name: keep_query
UPDATE saves SET query = $query WHERE save_id = $due;

-- name: end_round
UPDATE saves SET settled = true, linked = false WHERE save_id IN (SELECT due FROM lineage);
DROP TABLE compared;

-- name: any_withdrawn
SELECT EXISTS (FROM withdrawn);

-- name: rehome
UPDATE {rows} SET save_id = holder
FROM (
    SELECT first_save, last_save, gaps, coalesce(max(live_saves.save_id) FILTER (
        live_saves.save_id BETWEEN first_save AND last_save
        AND NOT list_contains(coalesce(gaps, []), live_saves.save_id)
    ), last_save) AS holder
    FROM (SELECT DISTINCT first_save, last_save, gaps FROM {rows} WHERE first_save IS NOT NULL)
    JOIN saves ON saves.save_id = last_save
    LEFT JOIN live_saves USING (file)
    GROUP BY first_save, last_save, gaps
) AS spans
WHERE {rows}.first_save = spans.first_save AND {rows}.last_save = spans.last_save
    AND {rows}.gaps IS NOT DISTINCT FROM spans.gaps AND save_id <> holder;

-- name: unsettle
-- From the first save with this content on, each file's saves must be judged again.
UPDATE saves SET settled = false, linked = false, query = NULL
FROM (SELECT file, min(save_id) AS first FROM saves WHERE digest = $digest GROUP BY ALL) AS changed
WHERE saves.file = changed.file AND save_id >= first;

-- name: forget_fates
UPDATE {rows} SET fate = NULL, judged_by = NULL
WHERE judged_by IN (SELECT save_id FROM saves WHERE NOT settled);

-- name: left_out
-- For each save, the lines of earlier saves that it left out, by what has become of them.
CREATE OR REPLACE TEMP VIEW left_out AS
SELECT
    file, judged_by AS save_id, digest, query, min(place[1]) AS since,
    count(DISTINCT place) FILTER (fate = 'queried') AS queried,
    count(DISTINCT place) FILTER (fate = 'deleted') AS deleted
FROM (
    SELECT judged_by, fate, (save_id, sheet, line) AS place FROM (
        SELECT save_id, sheet, line, fate, judged_by FROM screening_rows WHERE fate IS NOT NULL
        UNION ALL
        SELECT save_id, sheet, line, fate, judged_by FROM result_rows WHERE fate IS NOT NULL
    )
    WHERE judged_by > save_id
)
JOIN live_saves ON save_id = judged_by
GROUP BY ALL;

-- name: omissions
FROM left_out ORDER BY save_id;

-- name: keep_answer
UPDATE saves SET answer = $answer WHERE save_id = $save_id;
