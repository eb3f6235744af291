-- One batch's results: the visit that each belongs to, and which are copies of another.

-- name: full_lists
-- A laboratory's list that has negatives which a register has too is a list of the same tests.
CREATE OR REPLACE TEMP TABLE full_lists AS
SELECT DISTINCT save_id FROM current_results
WHERE parts = 1 AND outcome = 'not_detected'::outcome AND person_id IN (
    SELECT person_id FROM current_results WHERE parts > 1 AND outcome = 'not_detected'::outcome
);

-- name: attach
CREATE OR REPLACE TEMP TABLE runs AS
WITH batch AS (
    SELECT
        row_id, results.save_id, results.sheet, results.line, results.parts, results.person_id,
        tested_on AS dated, results.site, place, culture, cartridge, outcome, rif_resistant, reach,
        pool, pool_share, pool_case, finding, own_visit
    FROM amended_results AS results
    JOIN places ON places.site IS NOT DISTINCT FROM results.site
    LEFT JOIN (
        SELECT save_id, sheet, line, person_id, min(visit) AS own_visit FROM judged
        WHERE parts > 1 GROUP BY ALL
    ) AS lines
        ON lines.save_id = results.save_id AND lines.line = results.line
        AND lines.person_id = results.person_id AND lines.sheet IS NOT DISTINCT FROM results.sheet
    WHERE coalesce(tested_on <= $as_of, true)
        AND in_batch(results.person_id, $low, $high::VARCHAR, $everyone)
)
SELECT * EXCLUDE (dated, unlinked, own_visit, xray_place) REPLACE (
    coalesce(finding, unlinked) AS finding,
    if(coalesce(finding, unlinked) IS NULL, visit, NULL) AS visit
), coalesce(dated, if(unlinked IS NULL, xrayed_on, NULL)) AS tested_on,
    finding IS NOT NULL OR unlinked IS NOT DISTINCT FROM 'placeholder' AS ruled_out
FROM attached(batch, images, $days_before::INTEGER, $days_after::INTEGER);

CREATE OR REPLACE TEMP TABLE retested AS SELECT person_id FROM runs GROUP BY ALL HAVING count(*) > 1;
CREATE OR REPLACE TEMP TABLE surplus (row_id BIGINT, fault VARCHAR);

SELECT EXISTS (FROM retested);

-- name: copies
CREATE OR REPLACE TEMP TABLE alike AS
WITH records AS (
    SELECT *, if(
        parts = 1 AND pool IS NULL AND NOT ruled_out,
        hash(tested_on, place, visit, culture, cartridge, outcome, rif_resistant), hash(row_id)
    ) AS content
    FROM runs SEMI JOIN retested USING (person_id)
)
FROM resent(records);

INSERT INTO surplus
SELECT row_id, 'repeated' FROM runs JOIN alike USING (person_id) WHERE row_id <> original;

DELETE FROM retested WHERE person_id IN (SELECT person_id FROM alike);
DROP TABLE alike;

SELECT EXISTS (FROM retested);

-- name: surplus
INSERT INTO surplus
WITH
repeated AS MATERIALIZED (
    SELECT *, outcome >= 'trace'::outcome AS positive,
        -- A failed run and its repeat are two tests, as are a pool and a retest.
        hash(culture, if(outcome > 'failed'::outcome, NULL, outcome), pool IS NULL) AS kind
    FROM runs SEMI JOIN retested USING (person_id)
    WHERE NOT ruled_out
),
lines AS (
    SELECT save_id, sheet, line, person_id, min(dated) AS line_day FROM (
        SELECT save_id, sheet, line, person_id, screened_on AS dated FROM xray_rows WHERE parts > 1
        UNION ALL
        SELECT save_id, sheet, line, person_id, coalesce(dated, DATE 'infinity') FROM register_lines
    )
    SEMI JOIN repeated USING (person_id)
    GROUP BY ALL
),
placed AS MATERIALIZED (
    -- A register's one result for a person may be copied from the laboratory's list, or from an
    -- earlier register, under another date.
    SELECT repeated.*, file_rank, line_day, coalesce(
        line_day IS NOT NULL AND cartridge IS NULL AND visit IS NOT NULL
        AND min(tested_on) OVER saved = max(tested_on) OVER saved, false
    ) AS transcribed,
        -- One day has several tests if they are in several columns of a line, or have cartridges.
        dense_rank() OVER (
            PARTITION BY repeated.save_id, repeated.person_id, kind, tested_on,
                if(cartridge IS NULL, hash(repeated.sheet, repeated.line), 0)
            ORDER BY outcome DESC, cartridge, if(cartridge IS NULL, row_id, 0)
        ) AS nth
    FROM repeated
    JOIN (SELECT save_id, file_rank FROM live_saves) USING (save_id)
    LEFT JOIN lines
        ON lines.save_id = repeated.save_id AND lines.line = repeated.line
        AND lines.person_id = repeated.person_id AND lines.sheet IS NOT DISTINCT FROM repeated.sheet
    WINDOW saved AS (PARTITION BY repeated.save_id, visit, kind)
),
sources AS (
    SELECT DISTINCT visit, kind, tested_on, positive, transcribed,
        if(transcribed, line_day, NULL) AS line_day, save_id IN (FROM full_lists) AS in_full_list
    FROM placed WHERE visit IN (SELECT visit FROM placed WHERE transcribed)
),
redated AS (
    SELECT row_id, source.tested_on AS day
    FROM placed JOIN sources AS source USING (visit, kind)
    WHERE placed.transcribed AND CASE
        WHEN source.transcribed THEN source.line_day = placed.line_day
        ELSE source.tested_on = placed.tested_on OR in_full_list OR (
            source.positive = placed.positive
            AND abs(source.tested_on - placed.tested_on) <= $days_to_copy
        )
    END
    QUALIFY row_number() OVER (
        PARTITION BY row_id
        ORDER BY source.transcribed, source.transcribed OR source.positive = placed.positive DESC,
            source.transcribed OR source.tested_on = placed.tested_on DESC, source.tested_on
    ) = 1
),
keyed AS (
    SELECT *,
        hash(coalesce(visit, -1 - place), coalesce(day, tested_on), kind, nth) AS by_day,
        if(cartridge IS NULL, by_day, hash(cartridge, pool IS NULL)) AS test
    FROM placed LEFT JOIN redated USING (row_id)
),
aged AS (
    -- Rows that say the same thing are as recent as the latest export that says it.
    SELECT * REPLACE (max(reach) OVER (PARTITION BY person_id, test, outcome) AS reach) FROM keyed
),
ordered AS (
    -- A record with a cartridge number comes first, then the later export.
    SELECT *, row_number() OVER (
        PARTITION BY person_id
        ORDER BY cartridge IS NULL, visit IS NULL, reach DESC, outcome DESC, rif_resistant DESC,
            transcribed, file_rank, sheet, line
    ) AS turn, {'id': row_id, 'outcome': outcome, 'reach': reach, 'test': test} AS this
    FROM aged
),
compared AS (
    SELECT *, if(
        cartridge IS NULL,
        first(this) OVER (PARTITION BY person_id, by_day ORDER BY turn),
        first(this) OVER (PARTITION BY person_id, test ORDER BY turn)
    ) AS used
    FROM ordered
)
SELECT row_id, CASE
    -- Where neither is the later, nobody can say whether TB was found, so neither is used.
    WHEN visit IS NOT NULL AND bool_or(
        test = used.test AND reach = used.reach AND outcome = 'not_detected'::outcome
        AND used.outcome >= 'trace'::outcome
    ) OVER (PARTITION BY used.id) THEN 'result_undecided'
    WHEN row_id = used.id THEN NULL
    WHEN outcome = used.outcome THEN 'repeated'
    WHEN reach < used.reach THEN 'result_changed'
    ELSE 'result_conflict'
END AS fault
FROM compared
QUALIFY fault IS NOT NULL;

-- name: findings
INSERT INTO findings BY NAME
SELECT save_id, sheet, line, parts, person_id, tested_on AS dated, site, outcome,
    coalesce(fault, runs.finding) AS finding
FROM runs LEFT JOIN surplus USING (row_id)
WHERE coalesce(fault, runs.finding) <> 'pool';
