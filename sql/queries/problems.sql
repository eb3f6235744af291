-- The rows that reading or linking did not simply use.

-- name: prepare
-- Needs ids.macros.
CREATE OR REPLACE TEMP TABLE finding_columns AS FROM incoming_columns;
CREATE OR REPLACE TEMP TABLE harmless AS FROM incoming_harmless;

CREATE OR REPLACE TEMP VIEW problems AS
WITH
found AS NOT MATERIALIZED (
    SELECT findings.* REPLACE (if(dismissed, 'not_ours', finding) AS finding), lines
    FROM (
        SELECT *, finding IN ('no_screening', 'near_miss') AND list_bool_or(list_transform(
            patterns, lambda pattern: upper(person_id) GLOB pattern
        )) AS dismissed
        FROM findings CROSS JOIN (
            SELECT list(upper(person_id)) AS patterns FROM corrections
            WHERE kind = 'pattern' AND NOT undone
        )
        WHERE finding <> 'repeated'
            -- Where the X-ray's own row is listed, its line in the register need not be.
            AND (outcome IS NOT NULL OR finding <> 'no_screening' OR person_id NOT IN (
                SELECT person_id FROM current_problems WHERE set_aside AND person_id IS NOT NULL
            ))
    ) AS findings
    JOIN (SELECT save_id, lines FROM saves) USING (save_id)
    -- A register's line and its result go unlinked together, and are listed once.
    QUALIFY row_number() OVER (
        PARTITION BY save_id, sheet, line, findings.finding ORDER BY outcome DESC
    ) = 1
),
-- A laboratory has other patients. They show as many IDs of a form that no screened person's has,
-- or as more of a file than could be mistyped.
formed AS (
    SELECT *, count(DISTINCT person_id) FILTER (unfamiliar) OVER (PARTITION BY form(person_id))
            * coalesce(unfamiliar, false)::INTEGER AS alike,
        alike >= 50 OR (alike >= 10 AND count(*) OVER (PARTITION BY save_id) > lines / 5) AS by_form
    FROM found WHERE finding = 'no_screening'
),
strays AS (
    SELECT * EXCLUDE (alike, by_form) REPLACE (if(
        by_form OR (
            count(*) OVER (PARTITION BY save_id, by_form) > lines / 5
            AND count(DISTINCT person_id) OVER (PARTITION BY by_form) >= 30
        ), 'other_patient', finding
    ) AS finding)
    FROM formed
),
faults AS (
    SELECT * EXCLUDE (row_id) REPLACE (if(struck, 'rows.wrong', code) AS code)
    FROM (
        SELECT *, hash(person_id, dated, code) IN (
            SELECT hash(person_id, dated, content) FROM corrections WHERE NOT undone
        ) AS struck
        FROM current_problems
    )
    UNION ALL BY NAME
    SELECT *, 'rows.' || finding AS code
    FROM (FROM strays UNION ALL BY NAME FROM found WHERE finding <> 'no_screening')
    JOIN finding_columns USING (finding)
)
SELECT
    file, NOT latest AS earlier, sheet, line, "column", code, figures, person_id, value, dated, site,
    outcome, unfamiliar, finding IS NOT NULL AS in_linking, code NOT IN (FROM harmless) AS to_fix
FROM faults JOIN live_saves USING (save_id);

-- name: all
SELECT file, earlier, line, "column", code, figures, sheet FROM problems
ORDER BY file, earlier, sheet, line, "column", code;

-- name: total
SELECT count(DISTINCT (file, earlier, sheet, line)) FROM problems WHERE to_fix;

-- name: counts
-- Only the first lines, as a whole column may be at fault. A sheet's name could be a person's.
SELECT file, earlier, "column", code, figures, to_fix, count(*) AS rows,
    array_to_string(min(DISTINCT line, 5), ', ') || if(count(DISTINCT line) > 5, ', …', '') AS lines
FROM problems
GROUP BY ALL ORDER BY ALL;
