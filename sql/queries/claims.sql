-- Whose each record is, where that is not simply the ID on it: by the programme's corrections, by a
-- cartridge number under two IDs, or as a member of a pool. These cross between people, so they are
-- worked out for everyone, and compared with last time to find who must be linked again.

-- name: none
-- Most programmes have none. Says whether any record could be ruled on, and any result claimed.
CREATE OR REPLACE TEMP TABLE ruled (
    source VARCHAR, row_id BIGINT, person_id VARCHAR, screened_as VARCHAR, xray_site VARCHAR,
    finding VARCHAR
);
CREATE OR REPLACE TEMP TABLE claims AS
SELECT
    rowid AS row_id, *, person_id AS written_id, NULL::VARCHAR AS finding, NULL::DATE AS reach,
    false AS screened, NULL::DOUBLE AS pool_share, NULL::DOUBLE AS pool_case
FROM result_rows LIMIT 0;
CREATE OR REPLACE TEMP TABLE claimed_rows (row_id BIGINT);
CREATE OR REPLACE TEMP TABLE reamended (person_id VARCHAR);

SELECT
    EXISTS (FROM corrections) OR EXISTS (FROM row_problems WHERE code = 'rows.voided'),
    EXISTS (FROM result_rows WHERE coalesce(cartridge, pool) IS NOT NULL)
        OR EXISTS (FROM amended_people);

-- name: corrected
INSERT INTO ruled BY NAME
WITH
rules AS (FROM corrections WHERE NOT undone AND kind <> 'pattern'),
screened AS (
    SELECT person_id FROM current_screenings SEMI JOIN rules USING (person_id) WHERE score IS NOT NULL
),
corrected AS (
    SELECT source, row_id, records.person_id, screened_as, xray_site, number,
        nullif(kind, 'match') AS finding
    FROM written_records AS records JOIN rules USING (person_id)
    WHERE starts_with(records.content, rules.content)
        AND (kind = 'wrong' OR NOT starts_with(records.content, 'score:'))
        AND coalesce(lower(records.site) = lower(rules.site), true)
        -- On other days too, unless the ID turns out to be somebody's own.
        AND (records.dated IS NOT DISTINCT FROM rules.dated
            OR (kind <> 'wrong' AND person_id NOT IN (FROM screened)))
),
-- A row that an export marks as void cancels the same record in an export that is no later.
voids AS MATERIALIZED (
    SELECT DISTINCT save_id AS voided_in, person_id, dated AS day, site, greatest(reach, dated) AS reach
    FROM current_problems JOIN live_saves USING (save_id) WHERE code = 'rows.voided'
),
doubted AS MATERIALIZED (
    SELECT records.*, voided_in, day, saves.reach <= voids.reach AS is_earlier,
        regexp_extract(content, '^\w+') AS kind,
        bool_or(dated = day) OVER (PARTITION BY save_id, sheet, line, voided_in, day) AS that_day
    FROM written_records AS records JOIN voids USING (person_id) JOIN saves USING (save_id)
    WHERE coalesce(lower(records.site) = lower(voids.site), true)
),
voided AS (
    SELECT source, row_id, person_id, 0 AS number, 'voided_later' AS finding FROM doubted
    -- Only a record of a kind that the export lists, and that it has no standing row for.
    WHERE that_day AND (voided_in, kind) IN (
        SELECT DISTINCT save_id, regexp_extract(content, '^\w+') FROM written_records
        WHERE save_id IN (SELECT voided_in FROM voids)
    )
    QUALIFY is_earlier
        AND NOT bool_or(save_id = voided_in) OVER (PARTITION BY person_id, voided_in, day, kind)
)
SELECT * EXCLUDE (number) FROM (FROM corrected UNION ALL BY NAME FROM voided)
QUALIFY row_number() OVER (PARTITION BY source, row_id ORDER BY number DESC) = 1;

-- name: cartridges
CREATE OR REPLACE TEMP TABLE claims AS
WITH
due AS NOT MATERIALIZED (FROM current_results WHERE coalesce(tested_on <= $as_of, true)),
involved AS MATERIALIZED (
    SELECT
        due.* REPLACE (
            coalesce(screened_as, due.person_id) AS person_id,
            if(screened_as IS NULL, site, xray_site) AS site
        ),
        due.person_id AS written_id, finding
    FROM due LEFT JOIN (FROM ruled WHERE source = 'result_rows') AS ruled USING (row_id)
    WHERE ruled.row_id IS NOT NULL OR pool IS NOT NULL
        OR due.person_id IN (SELECT DISTINCT pool FROM due WHERE pool IS NOT NULL)
        OR cartridge IN (
            SELECT cartridge FROM due WHERE cartridge IS NOT NULL
            GROUP BY cartridge HAVING min(person_id) <> max(person_id)
        )
),
xrayed AS (
    SELECT involved.row_id FROM current_screenings JOIN involved USING (person_id)
    WHERE score IS NOT NULL AND involved.pool IS NULL AND screened_on <= $as_of
        AND tested_on - screened_on BETWEEN -$days_before::INTEGER AND $days_after::INTEGER
),
marked AS (
    SELECT involved.*, reach, row_id IN (FROM xrayed) AS screened,
        if(finding IS NULL AND pool IS NULL, cartridge, NULL) AS claimed
    FROM involved JOIN (SELECT save_id, reach FROM saves) USING (save_id)
),
named AS (
    -- An ID mended in one file, and not in another: only one of the two was ever screened.
    SELECT *, bool_or(screened) OVER (PARTITION BY claimed)
        AND NOT bool_or(screened) OVER (PARTITION BY claimed, save_id) AS misnamed,
        count(DISTINCT person_id) OVER (PARTITION BY claimed, save_id) AS listed_together
    FROM marked WHERE claimed IS NOT NULL
),
weighed AS (
    SELECT *, count(DISTINCT person_id) OVER rivals AS claimants,
        max(listed_together) OVER rivals > 1 AND claimants <= $pool_size AS is_pool,
        max(reach) OVER (PARTITION BY claimed, misnamed, person_id) < max(reach) OVER rivals
            AS outdated
    FROM named
    WINDOW rivals AS (PARTITION BY claimed, misnamed)
),
settled AS (
    SELECT row_id, if(is_pool, claimed, NULL) AS shared, CASE
        WHEN misnamed THEN 'other_id'
        WHEN is_pool THEN NULL
        WHEN outdated THEN 'other_id'
        WHEN count(DISTINCT person_id) OVER (PARTITION BY claimed, misnamed, outdated) > 1
            THEN 'shared_cartridge'
    END AS dispute
    FROM weighed
)
SELECT marked.* EXCLUDE (claimed) REPLACE (
    coalesce(finding, dispute) AS finding, coalesce(pool, shared) AS pool
), NULL::DOUBLE AS pool_share, NULL::DOUBLE AS pool_case
FROM marked LEFT JOIN settled USING (row_id);

INSERT INTO claimed_rows SELECT row_id FROM claims;

SELECT count(pool) FROM claims;

-- name: amended_results
CREATE OR REPLACE TEMP VIEW amended_results AS
SELECT * FROM current_results ANTI JOIN claimed_rows USING (row_id)
JOIN (SELECT save_id, reach FROM saves) USING (save_id)
UNION ALL BY NAME
SELECT * EXCLUDE (written_id, screened) FROM claims;

-- name: amended
CREATE OR REPLACE TEMP TABLE amended_now AS
SELECT person_id, bit_xor(digest) AS digest FROM (
    SELECT DISTINCT unnest([person_id, written_id]) AS person_id,
        hash(save_id, line, tested_on, outcome, finding, pool, pool_share, pool_case, reach,
            claims.person_id, site) AS digest
    FROM claims
    UNION
    SELECT unnest([ruled.person_id, coalesce(screened_as, ruled.person_id)]),
        hash(save_id, line, finding, screened_as, xray_site)
    FROM screening_rows JOIN ruled ON screening_rows.rowid = row_id AND source = 'screening_rows'
)
GROUP BY ALL;

INSERT INTO reamended
SELECT person_id FROM amended_now FULL JOIN amended_people USING (person_id)
WHERE amended_now.digest IS DISTINCT FROM amended_people.digest;

DELETE FROM amended_people WHERE person_id IN (FROM reamended);
INSERT INTO amended_people FROM amended_now SEMI JOIN reamended USING (person_id);
