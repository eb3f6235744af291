-- Rewrites the claims so that each member of a pool has a row with the pool's result.

-- name: worksheets
-- The laboratory lists a pool once, under the pool's ID, and a worksheet lists its members.
CREATE OR REPLACE TEMP TABLE pool_runs AS
SELECT
    member.row_id AS member_id, run.row_id AS run_id, member.outcome IS NULL AS is_waiting,
    run.screened OR count(DISTINCT (run.tested_on, run.cartridge))
        FILTER (run.outcome > 'failed'::outcome) OVER (PARTITION BY member.row_id) > 1 AS unclear
FROM claims AS member JOIN claims AS run ON run.person_id = member.pool
WHERE run.pool IS NULL AND run.finding IS NULL AND member.finding IS NULL
    AND coalesce(
        run.tested_on - member.tested_on BETWEEN -$days_before::INTEGER AND $days_after::INTEGER, true
    )
    AND (is_waiting OR NOT run.screened);

CREATE OR REPLACE TEMP TABLE claims AS
WITH from_worksheets AS (
    SELECT member.* REPLACE (
        run.tested_on AS tested_on, run.culture AS culture, run.cartridge AS cartridge,
        run.outcome AS outcome, run.reach AS reach
    )
    FROM pool_runs
    JOIN claims AS member ON member.row_id = member_id
    JOIN claims AS run ON run.row_id = run_id
    WHERE is_waiting AND NOT unclear
    QUALIFY row_number() OVER (
        PARTITION BY member.person_id, member.site, member.pool, run.tested_on,
            if(run.outcome > 'failed'::outcome, NULL, coalesce(run.cartridge, ''))
        ORDER BY run.reach DESC, run.outcome DESC, member.reach DESC, member.sheet, member.line
    ) = 1
)
FROM from_worksheets
UNION ALL BY NAME
SELECT * REPLACE (coalesce(finding, CASE
    WHEN row_id IN (SELECT run_id FROM pool_runs WHERE is_waiting AND unclear) THEN 'unclear_pool'
    WHEN row_id IN (SELECT run_id FROM pool_runs) THEN 'pool'
END) AS finding)
FROM claims WHERE outcome IS NOT NULL OR finding IS NOT NULL;

-- name: members
CREATE OR REPLACE TEMP TABLE members AS
WITH
listed AS (
    SELECT claims.*, place, if(outcome > 'failed'::outcome, outcome, NULL) AS valid
    FROM claims JOIN places ON places.site IS NOT DISTINCT FROM claims.site
    WHERE pool IS NOT NULL AND finding IS NULL AND outcome >= 'failed'::outcome
),
dated AS (
    -- Pools may be numbered afresh each day. But on a register's line the date may be the X-ray's.
    SELECT *, if(
        parts > 1 AND count(DISTINCT person_id) OVER named <= $most_members
            AND max(tested_on) OVER named - min(tested_on) OVER named <= $days_after::INTEGER,
        NULL, tested_on
    ) AS day
    FROM listed
    WINDOW named AS (PARTITION BY pool)
),
placed AS (
    -- Or afresh at each site.
    SELECT *, hash(pool, day, valid IS NULL, if(
        count(DISTINCT person_id) OVER run > $most_members
            OR (min(valid) OVER run < max(valid) OVER run
                AND count(DISTINCT person_id) OVER run > $pool_size),
        place, 0
    )) AS run_id
    FROM dated
    WINDOW run AS (PARTITION BY pool, day)
)
SELECT * EXCLUDE (place, day),
    count(DISTINCT person_id) OVER (PARTITION BY run_id) AS size,
    -- One pool has one result. If its rows differ, they give the members' own results.
    coalesce(
        min(valid) OVER saved = 'not_detected' AND max(valid) OVER saved >= 'trace'::outcome, false
    ) AS mixed,
    count(*) OVER saved > count(DISTINCT person_id) OVER saved AS with_retests,
    row_number() OVER (PARTITION BY run_id, save_id, person_id ORDER BY sheet, line) AS turn
FROM placed
WINDOW saved AS (PARTITION BY run_id, save_id);

CREATE OR REPLACE TEMP TABLE claims AS
WITH
singles AS (
    SELECT * REPLACE (NULL AS pool) FROM claims
    WHERE pool IS NULL OR finding IS NOT NULL OR outcome < 'failed'::outcome
    UNION ALL BY NAME
    SELECT * EXCLUDE (valid, run_id, size, mixed, with_retests, turn) REPLACE (
        NULL AS pool, if(size > $most_members, 'unclear_pool', NULL) AS finding
    )
    FROM members WHERE mixed AND (turn > 1 OR NOT with_retests OR size > $most_members)
),
pooled AS MATERIALIZED (
    SELECT * REPLACE (if(mixed, 'detected'::outcome, outcome) AS outcome) FROM members
    WHERE NOT mixed OR (turn = 1 AND size <= $most_members)
),
positive AS (
    SELECT DISTINCT run_id, person_id, site, tested_on FROM pooled WHERE outcome >= 'trace'::outcome
),
retests AS (
    SELECT run_id, person_id, max(tests.outcome) AS retest
    FROM (
        SELECT person_id, site, tested_on, outcome FROM current_results
        ANTI JOIN claimed_rows USING (row_id) WHERE tested_on <= $as_of
        UNION ALL
        SELECT person_id, site, tested_on, outcome FROM singles WHERE finding IS NULL
    ) AS tests
    JOIN positive USING (person_id)
    WHERE tests.outcome > 'failed'::outcome AND coalesce(lower(tests.site) = lower(positive.site), true)
        AND tests.tested_on - positive.tested_on BETWEEN -$days_before::INTEGER AND $days_after::INTEGER
    GROUP BY ALL
),
unexplained AS (
    SELECT run_id, person_id,
        if(retest IS NULL, 1 / count(*) FILTER (retest IS NULL) OVER run, 0) AS share
    FROM (SELECT DISTINCT run_id, person_id FROM positive) LEFT JOIN retests USING (run_id, person_id)
    WINDOW run AS (PARTITION BY run_id)
    QUALIFY coalesce(max(retest) OVER run = 'not_detected', true)
),
all_claims AS (
    FROM singles
    UNION ALL BY NAME
    SELECT pooled.* EXCLUDE (valid, run_id, size, mixed, with_retests, turn) REPLACE (
        1 / size AS pool_share, share AS pool_case
    )
    FROM pooled LEFT JOIN unexplained USING (run_id, person_id)
)
-- One stored row may now stand for two tests.
SELECT * REPLACE (-row_number() OVER () AS row_id, pool::VARCHAR AS pool) FROM all_claims;

DROP TABLE members;
DROP TABLE pool_runs;
