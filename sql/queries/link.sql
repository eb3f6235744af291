-- Rows to episodes. Once claims.sql has said whose each record is, a person's episodes depend on
-- their own records alone, so only people whose records changed are linked again, a batch at a time.

-- name: dates
SELECT
    min(dated), max(dated, $strays + 1) FILTER (dated <= $as_of), count(dated),
    count(*) FILTER (dated > $as_of)
FROM (
    SELECT screened_on AS dated FROM current_screenings
    UNION ALL
    SELECT tested_on FROM current_results
);

-- name: workload
SELECT count(*) FILTER (NOT linked), coalesce(sum(records) FILTER (NOT linked), 0),
    (SELECT count(*) FROM screening_rows) + (SELECT count(*) FROM result_rows)
FROM saves;

-- name: unlinked_files
SELECT file FROM saves WHERE NOT linked GROUP BY file ORDER BY max(records) DESC, file;

-- name: sites
SELECT site FROM profiles UNION SELECT site FROM result_rows UNION SELECT NULL;

-- name: versions
SELECT product, version, version_id FROM versions;

-- name: add_version
INSERT INTO versions SELECT count(*), $product, $version FROM versions;

-- name: describe_profiles
CREATE OR REPLACE TEMP TABLE places AS FROM incoming_places;
CREATE OR REPLACE TEMP TABLE readings AS FROM incoming_readings;
CREATE OR REPLACE TEMP TABLE facts AS FROM incoming_facts;

-- name: macros
CREATE OR REPLACE TEMP MACRO in_batch(id, low, high, everyone) AS
    id >= low AND (high IS NULL OR id < high) AND (everyone OR id IN (SELECT person_id FROM changed));

-- The people whose records all have one `content`, as when an export is sent twice. All but the
-- first are copies, and it takes no sorting to tell.
CREATE OR REPLACE TEMP MACRO resent(records) AS TABLE
SELECT person_id, arg_min(row_id, (file_rank::BIGINT << 32) + line) AS original
FROM query_table(records) JOIN live_saves USING (save_id)
GROUP BY person_id HAVING min(hash(content, sheet)) = max(hash(content, sheet));

-- Each record with the visit whose X-ray is nearest, or else with why it has none.
CREATE OR REPLACE TEMP MACRO attached(records, images, days_before, days_after) AS TABLE
WITH
candidates AS (
    -- Place 0 is a site left unnamed, which matches any.
    SELECT record.*, visit, alone, image.place AS xray_place, image.screened_on AS xrayed_on,
        image.sex AS xray_sex, image.age AS xray_age, dated - xrayed_on AS days,
        coalesce(days BETWEEN -days_before AND days_after, visit IS NOT NULL) AS in_time,
        in_time AND (record.place = 0 OR xray_place = 0 OR record.place = xray_place) AS fits
    FROM query_table(images) AS image RIGHT JOIN query_table(records) AS record
        ON image.person_id = record.person_id
        -- Where many people share an ID, they must not all be paired with each other's records.
        AND (alone OR (
            (record.place = 0 OR image.place = 0 OR record.place = image.place)
            AND coalesce(dated - image.screened_on BETWEEN -days_before AND days_after, true)
        ))
),
nearest AS (
    SELECT *, false AS two_people FROM candidates WHERE alone IS NOT false
    UNION ALL
    SELECT *, visit IS DISTINCT FROM own_visit AND (
        min(xray_place) OVER rivals <> max(xray_place) OVER rivals
        OR min(xray_sex) OVER rivals <> max(xray_sex) OVER rivals
        OR max(xray_age) OVER rivals - min(xray_age) OVER rivals > 1
        OR (dated IS NULL AND max(xrayed_on) OVER rivals - min(xrayed_on) OVER rivals > days_after)
    )
    FROM candidates WHERE NOT alone
    WINDOW rivals AS (PARTITION BY row_id)
    -- The X-ray on the record's own line wins. Of two equally near, the one before the record does.
    QUALIFY row_number() OVER (
        PARTITION BY row_id ORDER BY visit IS DISTINCT FROM own_visit, abs(days), days DESC, xrayed_on
    ) = 1
),
unpaired AS (
    SELECT row_id, bool_or(coalesce(dated - screened_on BETWEEN -days_before AND days_after, true))
        AS elsewhere
    FROM (SELECT DISTINCT person_id, screened_on FROM query_table(images) WHERE NOT alone)
    JOIN (SELECT row_id, person_id, dated FROM candidates WHERE visit IS NULL) USING (person_id)
    GROUP BY row_id
)
SELECT * EXCLUDE (alone, xray_sex, xray_age, days, in_time, fits, two_people, elsewhere), CASE
    WHEN fits THEN if(two_people, 'two_people', NULL)
    WHEN in_time OR elsewhere THEN 'other_site'
    WHEN visit IS NOT NULL OR NOT elsewhere THEN 'outside_window'
    WHEN person_id IN (FROM placeholders) THEN 'placeholder'
    ELSE 'no_screening'
END AS unlinked
FROM nearest LEFT JOIN unpaired USING (row_id);

-- name: changed
CREATE OR REPLACE TEMP TABLE changed AS
WITH dated_rows AS NOT MATERIALIZED (
    SELECT save_id, judged_by, person_id, screened_on AS dated FROM screening_rows
    UNION ALL
    SELECT save_id, judged_by, person_id, tested_on FROM result_rows
)
SELECT person_id, dated FROM dated_rows
WHERE save_id IN (SELECT save_id FROM saves WHERE NOT linked)
UNION ALL
SELECT person_id, dated FROM dated_rows
WHERE judged_by IN (SELECT save_id FROM saves WHERE NOT linked)
UNION ALL
SELECT person_id, dated FROM dated_rows
WHERE dated > least($as_of, $linked_to)::DATE AND dated <= greatest($as_of, $linked_to)::DATE
UNION ALL
SELECT person_id, dated FROM dated_rows RIGHT JOIN reamended USING (person_id);

-- How many rows changed, and the dates of the results that they could bear on.
SELECT count(*), min(dated) - $days_before::INTEGER, max(dated) + $days_after::INTEGER FROM changed;

-- name: batch_edges
-- Batches are ranges of IDs. Those mostly follow the files, so each batch skips most of the store.
SELECT DISTINCT unnest(quantile_disc(person_id, $shares::DOUBLE[])) FROM (
    SELECT person_id FROM screening_rows WHERE $everyone AND rowid % 101 = 0
    UNION ALL
    SELECT person_id FROM changed
)
ORDER BY ALL;

-- name: allow
SET memory_limit = $memory;
SET max_temp_directory_size = $disk;

-- name: forget_everyone
TRUNCATE episodes;
TRUNCATE findings;
CREATE OR REPLACE TEMP TABLE changed (person_id VARCHAR, dated DATE);

-- name: forget_changed
DELETE FROM episodes WHERE person_id IN (SELECT person_id FROM changed);
DELETE FROM findings WHERE person_id IN (SELECT person_id FROM changed);

-- name: frequent
-- Most people have one X-ray, and need none of the sorting in the steps that follow.
CREATE OR REPLACE TEMP TABLE rescreened AS
SELECT person_id, count(*) AS xrays FROM current_screenings
WHERE score IS NOT NULL AND in_batch(person_id, $low, $high::VARCHAR, $everyone)
GROUP BY ALL HAVING xrays > 1;

CREATE OR REPLACE TEMP TABLE frequent AS
SELECT person_id FROM rescreened WHERE xrays > $most_unnumbered
UNION
SELECT person_id FROM current_results
WHERE cartridge IS NOT NULL AND pool IS NULL AND in_batch(person_id, $low, $high::VARCHAR, $everyone)
GROUP BY ALL HAVING count(*) > $most_a_day;

CREATE OR REPLACE TEMP TABLE placeholders (person_id VARCHAR);

SELECT EXISTS (FROM rescreened), EXISTS (FROM frequent);

-- name: placeholders
-- An ID with more X-rays or tests than a person could have stands for "no ID".
INSERT INTO placeholders
WITH
records AS (
    SELECT person_id, screened_on AS dated, profile_id, screened_at, score, age, NULL AS cartridge
    FROM current_screenings WHERE score IS NOT NULL
    UNION ALL
    SELECT person_id, tested_on, NULL, NULL, NULL, NULL, cartridge FROM current_results
    WHERE cartridge IS NOT NULL AND pool IS NULL
),
days AS (
    SELECT person_id, place, version, score IS NULL AS is_test, dated,
        count(DISTINCT (screened_at, score, age, cartridge)) AS records
    FROM records SEMI JOIN frequent USING (person_id)
    LEFT JOIN profiles USING (profile_id)
    JOIN places ON places.site IS NOT DISTINCT FROM profiles.site
    WHERE dated <= $as_of AND person_id >= $low AND ($high::VARCHAR IS NULL OR person_id < $high)
    GROUP BY ALL
)
SELECT DISTINCT person_id FROM days
QUALIFY CASE
    -- A result need not name its site, so tests are allowed for every site that has the ID.
    WHEN is_test THEN records > $most_a_day * greatest(1, count(DISTINCT place) FILTER (NOT is_test)
        OVER (PARTITION BY person_id))
    WHEN regexp_full_match(person_id, '\D*(0+|9{4,})|[^\pL1-9]+|\D*\pL{2}\D*')
        THEN sum(records) OVER (PARTITION BY person_id, version, is_test) > $most_unnumbered
    ELSE records > $most_a_day OR sum(records) OVER (
        PARTITION BY person_id, place, version, is_test, date_trunc('month', dated)
    ) > $most_a_month OR sum(records) OVER (
        PARTITION BY person_id, version, is_test, date_trunc('month', dated)
    ) > $most_a_month_anywhere
END;

-- name: xrays
CREATE OR REPLACE TEMP TABLE xray_rows AS
WITH filled AS (
    SELECT
        own.row_id, save_id, sheet, line, parts, person_id, screened_on, screened_at, score,
        coalesce(described.profile_id, own.profile_id) AS profile_id,
        coalesce(own.age, described.age) AS age,
        coalesce(own.symptoms, described.symptoms) AS symptoms,
        coalesce(own.referral, described.referral) AS referral,
        coalesce(own.sputum, described.sputum) AS sputum,
        coalesce(own.clinical_diagnosis, described.clinical_diagnosis) AS clinical_diagnosis,
        coalesce(own.treatment, described.treatment) AS treatment
    FROM current_screenings AS own LEFT JOIN described USING (row_id)
    WHERE screened_on <= $as_of AND score IS NOT NULL
        AND in_batch(person_id, $low, $high::VARCHAR, $everyone)
)
SELECT
    filled.*, place, sex, precedence,
    CASE WHEN score <= top_score THEN version_id END AS version_id
FROM filled
ANTI JOIN (SELECT row_id FROM ruled WHERE source = 'screening_rows') USING (row_id)
JOIN readings
    ON readings.profile_id = filled.profile_id AND screened_on BETWEEN first_day AND last_day;

INSERT INTO findings BY NAME
SELECT save_id, sheet, line, parts, person_id, screened_on AS dated,
    if(person_id IN (FROM placeholders), 'placeholder', 'no_version') AS finding
FROM xray_rows WHERE version_id IS NULL OR person_id IN (FROM placeholders)
UNION ALL
SELECT save_id, sheet, line, parts, ruled.person_id, screened_on, finding
FROM screening_rows JOIN ruled ON screening_rows.rowid = row_id AND source = 'screening_rows'
WHERE finding IS NOT NULL AND in_batch(ruled.person_id, $low, $high::VARCHAR, $everyone);

DELETE FROM xray_rows WHERE version_id IS NULL OR person_id IN (FROM placeholders);

CREATE OR REPLACE TEMP TABLE judged AS
SELECT *, row_id AS visit, true AS scores, score AS repeat_score, NULL::VARCHAR AS finding
FROM xray_rows LIMIT 0;

CREATE OR REPLACE TEMP TABLE copied_xrays (row_id BIGINT);

-- name: copies
CREATE OR REPLACE TEMP TABLE alike AS
WITH records AS (
    SELECT *, hash(
        screened_on, screened_at, score, profile_id, age, symptoms, referral, sputum,
        clinical_diagnosis, treatment
    ) AS content
    FROM xray_rows SEMI JOIN rescreened USING (person_id)
)
FROM resent(records);

INSERT INTO copied_xrays
SELECT row_id FROM xray_rows JOIN alike USING (person_id) WHERE row_id <> original;

INSERT INTO findings BY NAME
SELECT save_id, sheet, line, parts, person_id, screened_on AS dated, 'repeated' AS finding
FROM xray_rows SEMI JOIN copied_xrays USING (row_id);

CREATE OR REPLACE TEMP TABLE rescreened AS FROM rescreened ANTI JOIN alike USING (person_id);
DROP TABLE alike;

SELECT EXISTS (FROM rescreened);

-- name: visits
-- Of people with several X-ray rows: which visit each belongs to, and which gives its score.
CREATE OR REPLACE TEMP TABLE several AS FROM xray_rows SEMI JOIN rescreened USING (person_id);

CREATE OR REPLACE TEMP TABLE judged AS
WITH RECURSIVE
weighed AS (
    SELECT * EXCLUDE (levels, settled_sex), list_count(levels) AS details,
        min(score) OVER day < max(score) OVER day AS retaken, max(score) OVER day AS highest
    FROM several
    JOIN (SELECT save_id, file_rank, reach FROM live_saves) USING (save_id)
    JOIN facts USING (profile_id)
    WINDOW day AS (PARTITION BY person_id, save_id, place, screened_on, screened_at, version_id)
),
aged AS (
    -- Rows that say the same thing are as recent as the latest export that says it.
    SELECT *, max(reach) OVER (
        PARTITION BY person_id, place, screened_on, screened_at, version_id, highest
    ) AS score_reach, max(reach) OVER (
        PARTITION BY person_id, screened_on, screened_at, score, profile_id, symptoms, referral
    ) AS row_reach
    FROM weighed
),
ordered AS (
    -- Within a day, a file that lists a retake comes first, then the later export.
    SELECT *, row_number() OVER (
        PARTITION BY person_id
        ORDER BY screened_on, screened_at, retaken DESC, score_reach DESC, highest DESC,
            details DESC, row_reach DESC, file_rank, sheet, line, version_id
    ) AS turn
    FROM aged
),
copies AS (
    SELECT * REPLACE (
        first_value(symptoms IGNORE NULLS) OVER same AS symptoms,
        first_value(referral IGNORE NULLS) OVER same AS referral
    ),
        row_number() OVER same > 1 AS copy, first_value(profile_id) OVER same AS original,
        row_reach < first_value(row_reach) OVER same AS outdated,
        ordered.referral <> first_value(ordered.referral IGNORE NULLS) OVER same
        OR ordered.symptoms <> first_value(ordered.symptoms IGNORE NULLS) OVER same AS contradicts
    FROM ordered
    WINDOW same AS (
        PARTITION BY person_id, place, screened_on, screened_at, version_id, score ORDER BY turn
    )
),
openings AS (
    -- An episode opens with the first X-ray after the window of the one before.
    SELECT person_id, place, min(screened_on) AS opened_on FROM weighed GROUP BY ALL
    UNION ALL
    SELECT person_id, place, min(screened_on)
    FROM weighed JOIN openings USING (person_id, place)
    WHERE screened_on > opened_on + $days_after::INTEGER
    GROUP BY ALL
),
windowed AS (
    SELECT *,
        min(sex) FILTER (NOT copy) OVER stay <> max(sex) FILTER (NOT copy) OVER stay
        OR max(age) FILTER (NOT copy) OVER stay - min(age) FILTER (NOT copy) OVER stay > 1
        AS two_people
    FROM copies JOIN openings USING (person_id, place)
    WHERE screened_on BETWEEN opened_on AND opened_on + $days_after::INTEGER
    WINDOW stay AS (PARTITION BY person_id, place, opened_on)
),
visited AS (
    SELECT *, min(row_id) OVER (
        PARTITION BY person_id, place, opened_on, CASE WHEN two_people THEN (sex, age) END
    ) AS visit
    FROM windowed
),
assessed AS (
    SELECT
        row_id, visit, save_id, sheet, line, parts, person_id, place, sex, age, screened_on,
        profile_id, version_id, precedence, score, symptoms, referral, sputum, clinical_diagnosis,
        treatment, copy,
        NOT copy AND row_number() OVER reads = 1 AS scores,
        lead(if(copy, NULL, score)) OVER reads AS repeat_score,
        CASE
            WHEN copy AND (contradicts OR (profile_id <> original AND list_bool_or(
                list_transform(list_zip(own.levels, theirs.levels), lambda pair: pair[1] <> pair[2])
            ))) THEN if(outdated, 'screening_changed', 'screening_conflict')
            WHEN copy THEN 'repeated'
            WHEN save_id <> first_value(save_id) OVER moment THEN if(
                score_reach < first_value(score_reach) OVER moment, 'screening_changed',
                'screening_conflict'
            )
        END AS finding
    FROM visited
    JOIN facts AS own USING (profile_id)
    JOIN (SELECT profile_id AS original, levels FROM facts) AS theirs USING (original)
    WINDOW reads AS (PARTITION BY visit, version_id ORDER BY copy, turn),
        moment AS (PARTITION BY visit, version_id, screened_on, screened_at ORDER BY copy, turn)
)
-- What any row of a visit says of the person holds for the visit.
SELECT * EXCLUDE (symptoms, referral, sputum, clinical_diagnosis, treatment),
    max(COLUMNS('^(symptoms|referral|sputum|clinical_diagnosis|treatment)$'))
        FILTER (copy OR finding IS DISTINCT FROM 'screening_changed') OVER (PARTITION BY visit)
FROM assessed;

INSERT INTO findings BY NAME
SELECT save_id, sheet, line, parts, person_id, screened_on AS dated, finding
FROM judged WHERE finding IS NOT NULL;

DROP TABLE several;

-- name: images
CREATE OR REPLACE TEMP VIEW images AS
SELECT
    row_id AS visit, person_id, place, sex, age, screened_on, profile_id, version_id, score,
    symptoms, referral, sputum, clinical_diagnosis, treatment, true AS scores, true AS alone
FROM xray_rows ANTI JOIN copied_xrays USING (row_id) ANTI JOIN rescreened USING (person_id)
UNION ALL BY NAME
SELECT
    visit, person_id, place, sex, age, screened_on, profile_id, version_id, score,
    symptoms, referral, sputum, clinical_diagnosis, treatment, scores, repeat_score, false AS alone
FROM judged WHERE finding IS NULL;

-- name: episodes
INSERT INTO episodes BY NAME
WITH
tests AS (
    SELECT visit,
        max(by_xpert) AS xpert,
        max(by_culture) AS culture,
        max(if(is_positive_pool, NULL, outcome)) AS outcome,
        max(if(is_positive_pool, NULL, rif_resistant)) AS rif_resistant,
        count(singly)::SMALLINT AS cartridges,
        count(if(singly = 'failed'::outcome, 1, NULL))::SMALLINT AS failed_runs,
        min(if(outcome > 'failed'::outcome AND NOT is_positive_pool, tested_on, NULL)) AS verified_on,
        CASE
            WHEN count(found_on) = 0 THEN NULL
            WHEN count(found_on) > 1 OR max(by_culture) >= 'trace'::outcome THEN true
            WHEN max(by_culture) = 'not_detected'::outcome OR max(cleared_on) >= min(found_on)
                THEN false
        END AS upheld,
        min(cleared_on) < min(found_on) AS found_later,
        max(if(cartridge IS NULL, NULL, by_xpert)) IS NOT DISTINCT FROM max(by_xpert) AS numbered,
        if(max(singly) > 'failed'::outcome AND max(in_pool) < 'trace'::outcome, NULL, max(in_pool))
            AS pool,
        sum(pool_share) AS pool_cartridges,
        max(pool_case) AS pool_case
    FROM (
        SELECT *,
            if(pool IS NULL, NULL, outcome) AS in_pool,
            -- It verifies nobody until the members are tested singly.
            pool IS NOT NULL AND outcome >= 'trace'::outcome AS is_positive_pool,
            if(NOT culture AND NOT is_positive_pool AND outcome >= 'failed'::outcome, outcome, NULL)
                AS by_xpert,
            if(pool IS NULL, by_xpert, NULL) AS singly,
            if(culture AND outcome >= 'failed'::outcome, outcome, NULL) AS by_culture,
            if(singly >= 'trace'::outcome, tested_on, NULL) AS found_on,
            if(singly = 'not_detected'::outcome, tested_on, NULL) AS cleared_on
        FROM runs ANTI JOIN surplus USING (row_id)
        WHERE visit IS NOT NULL
    )
    GROUP BY visit
),
deciding AS (
    SELECT visit, version_id AS deciding_version_id, profile_id AS deciding_profile_id,
        score AS deciding_score
    FROM judged WHERE scores
    QUALIFY row_number() OVER (PARTITION BY visit ORDER BY precedence, screened_on, score) = 1
),
screened AS NOT MATERIALIZED (
    SELECT
        images.* EXCLUDE (place, sex, age, scores, alone),
        screened_on - (day(screened_on) - 1)::INTEGER AS month,
        deciding.* EXCLUDE (visit),
        if(NOT sputum, 'no_sputum'::outcome, NULL) AS outcome
    FROM images
    LEFT JOIN deciding ON deciding.visit = images.visit AND deciding_version_id <> version_id
    WHERE scores
)
-- Most people have no test. Kept together, their empty columns are quicker to write and to count.
SELECT * EXCLUDE (visit), 0::SMALLINT AS cartridges, 0::SMALLINT AS failed_runs
FROM screened ANTI JOIN tests USING (visit)
UNION ALL BY NAME
SELECT
    screened.* EXCLUDE (visit, outcome), tests.* EXCLUDE (visit, outcome, verified_on),
    coalesce(tests.outcome, if(pool IS NULL, screened.outcome, NULL)) AS outcome,
    verified_on - screened_on AS days_to_result
FROM screened JOIN tests USING (visit);

-- name: pick_by_id
-- Where an [[audit]] is in force its rule says who was picked, whatever the files say.
UPDATE episodes SET referral = ruled.referral
FROM (
    SELECT episodes.rowid AS row_id, if(bool_or(
        coalesce(deciding_score, score) >= lowest_score
        AND list_contains(endings, ending(person_id))
    ), 'audit'::referral, NULL) AS referral
    FROM episodes JOIN picks
        ON picks.profile_id = episodes.profile_id AND screened_on BETWEEN first_day AND last_day
    WHERE referral IS DISTINCT FROM 'clinical'::referral
    GROUP BY ALL
) AS ruled
WHERE episodes.rowid = row_id AND episodes.referral IS DISTINCT FROM ruled.referral;

-- name: strays
-- These findings depend on other people's X-rays, so they are settled by date, not by person.
CREATE OR REPLACE TEMP TABLE strays AS
SELECT DISTINCT person_id, dated,
    coalesce(dated - $days_after::INTEGER, DATE '-infinity') AS first_day,
    coalesce(dated + $days_before::INTEGER, DATE 'infinity') AS last_day
FROM findings
WHERE finding IN ('no_screening', 'near_miss')
    AND (dated IS NULL OR dated BETWEEN $first::DATE AND $last::DATE
        OR person_id IN (SELECT person_id FROM changed));

SELECT EXISTS (FROM strays);

-- name: near_misses
UPDATE findings SET finding = if(near, 'near_miss', 'no_screening'), unfamiliar = NOT familiar
FROM (
    WITH
    screened AS NOT MATERIALIZED (
        SELECT person_id AS screened_as, screened_on FROM episodes
        WHERE screened_on >= (SELECT min(first_day) FROM strays)
            AND screened_on <= (SELECT max(last_day) FROM strays)
    ),
    near AS (
        SELECT DISTINCT person_id, dated, true AS near
        FROM screened JOIN strays ON skeleton(screened_as) = skeleton(person_id)
        WHERE screened_on BETWEEN first_day AND last_day AND respelt(screened_as, person_id)
    ),
    familiar AS (
        SELECT DISTINCT form, first_day, true AS familiar
        FROM (SELECT DISTINCT form(screened_as) AS form, screened_on FROM screened)
        JOIN (SELECT DISTINCT form(person_id) AS form, first_day, last_day FROM strays) USING (form)
        WHERE screened_on BETWEEN first_day AND last_day
    )
    SELECT strays.person_id, strays.dated, near, coalesce(familiar, false) AS familiar
    FROM strays
    LEFT JOIN near ON near.person_id = strays.person_id AND near.dated IS NOT DISTINCT FROM strays.dated
    LEFT JOIN familiar ON form = form(strays.person_id) AND familiar.first_day = strays.first_day
) AS matched
WHERE findings.person_id = matched.person_id AND findings.dated IS NOT DISTINCT FROM matched.dated
    AND finding IN ('no_screening', 'near_miss');

-- name: finish
UPDATE saves SET linked = true WHERE NOT linked;
DROP TABLE xray_rows;
DROP TABLE judged;
DROP TABLE runs;
DROP TABLE changed;
DROP TABLE claims;
DROP TABLE described;
DROP TABLE register_lines;
