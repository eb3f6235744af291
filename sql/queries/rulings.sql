-- What the programme says of its own records. claims.sql applies it.

-- name: records
-- A correction names a record by its content, which outlasts any file's name and line numbers.
CREATE OR REPLACE TEMP VIEW written_records AS
SELECT
    'screening_rows' AS source, row_id, save_id, sheet, line, person_id, screened_on AS dated, site,
    if(score IS NULL, 'register;', 'score:' || score || ';') AS content
FROM current_screenings JOIN profiles USING (profile_id)
UNION ALL
SELECT 'result_rows', row_id, save_id, sheet, line, person_id, tested_on, site,
    concat('result:', outcome, ';', cartridge, ';')
FROM current_results;

-- name: under_id
-- Needs rulings.records. The results and register lines with an ID, by day and site.
SELECT DISTINCT
    person_id, dated, site, regexp_extract(content, '^\w+.') AS content,
    hash(person_id, dated) IN (
        SELECT hash(person_id, dated) FROM findings WHERE list_contains($unlinked::VARCHAR[], finding)
    ) AS unlinked,
    person_id IN (SELECT person_id FROM episodes) AS screened
FROM written_records SEMI JOIN incoming USING (person_id)
WHERE NOT starts_with(content, 'score:')
ORDER BY ALL;

-- name: xrays
SELECT DISTINCT person_id AS screened_as, site AS xray_site, screened_on
FROM episodes SEMI JOIN incoming USING (person_id) JOIN profiles USING (profile_id);

-- name: on_line
-- Needs rulings.records.
WITH records AS (
    SELECT * EXCLUDE (source, row_id) FROM written_records
    UNION ALL BY NAME
    SELECT save_id, sheet, line, person_id, dated, site, code AS content FROM current_problems
)
SELECT sheet, person_id, dated, site, content,
    count(DISTINCT (sheet, line)) OVER (PARTITION BY save_id, person_id, dated, site, content) > 1
    AND NOT starts_with(content, 'rows.') AS has_twin
FROM records JOIN live_saves USING (save_id)
WHERE file = $file AND if($person_id::VARCHAR IS NULL, latest, person_id = $person_id)
QUALIFY line = $line AND ($sheet::VARCHAR IS NULL OR sheet = $sheet);

-- name: like
SELECT count(*) FROM findings
WHERE finding IN ('no_screening', 'near_miss') AND upper(person_id) GLOB upper($pattern);

-- name: add
INSERT INTO corrections BY NAME
SELECT (SELECT coalesce(max(number), 0) + 1 FROM corrections) AS number, $today AS made_on,
    $kind AS kind, *
FROM incoming;

SELECT max(number) FROM corrections;

-- name: standing
SELECT DISTINCT number FROM corrections WHERE NOT undone ORDER BY number;

-- name: undo
UPDATE corrections SET undone = true WHERE number = $number;
