-- Rows to episodes. A person's episodes depend on that person's rows alone, so only people whose
-- rows changed are linked again, a batch at a time.

-- name: dates
SELECT
    min(dated), max(dated, $strays + 1) FILTER (dated <= $as_of), count(*),
    count(*) FILTER (dated > $as_of)
FROM (
    SELECT save_id, screened_on AS dated FROM screening_rows
    UNION ALL
    SELECT save_id, tested_on FROM result_rows
)
SEMI JOIN live_saves USING (save_id);

-- name: workload
SELECT count(*) FILTER (NOT linked), coalesce(sum(records) FILTER (NOT linked), 0),
    coalesce(sum(records), 0)
FROM saves;

-- name: sites
SELECT site FROM profiles UNION SELECT site FROM result_rows;

-- name: versions
SELECT product, version, version_id FROM versions;

-- name: add_version
INSERT INTO versions SELECT count(*), $product, $version FROM versions;

-- name: prepare
CREATE OR REPLACE TEMP TABLE readings AS FROM incoming_readings;
CREATE OR REPLACE TEMP TABLE places AS FROM incoming_places;
CREATE OR REPLACE TEMP TABLE facts AS FROM incoming_facts;

CREATE OR REPLACE TEMP TABLE shared_cartridges AS
SELECT * FROM result_rows
WHERE cartridge IN (
    SELECT cartridge FROM result_rows
    WHERE cartridge IS NOT NULL
    GROUP BY cartridge
    HAVING min(person_id) <> max(person_id)
);

-- A later save may have moved a cartridge to the right person. Otherwise it belongs to nobody.
CREATE OR REPLACE TEMP TABLE disputed AS
WITH claims AS (
    SELECT *, save_id < max(save_id) OVER (PARTITION BY cartridge, file) AS replaced
    FROM shared_cartridges JOIN live_saves USING (save_id)
    WHERE tested_on <= $as_of
)
SELECT save_id, cartridge, CASE
    WHEN replaced THEN 'replaced'
    WHEN count(DISTINCT person_id) FILTER (NOT replaced) OVER (PARTITION BY cartridge) > 1
        THEN 'shared_cartridge'
END AS dispute
FROM claims
QUALIFY row_number() OVER (PARTITION BY save_id, cartridge) = 1;

CREATE OR REPLACE TEMP TABLE changed AS
WITH dated_rows AS NOT MATERIALIZED (
    SELECT save_id, person_id, screened_on AS dated FROM screening_rows
    UNION ALL
    SELECT save_id, person_id, tested_on FROM result_rows
)
SELECT person_id, dated FROM dated_rows
WHERE NOT $everyone AND save_id IN (SELECT save_id FROM saves WHERE NOT linked)
UNION ALL
SELECT person_id, dated FROM dated_rows
WHERE NOT $everyone
    AND dated > least($as_of, $linked_to)::DATE AND dated <= greatest($as_of, $linked_to)::DATE
UNION ALL
SELECT person_id, tested_on FROM shared_cartridges WHERE NOT $everyone;

-- name: changed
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

-- name: allow_memory
SET memory_limit = $limit;

-- name: forget_everyone
TRUNCATE episodes;
TRUNCATE findings;

-- name: forget_changed
DELETE FROM episodes WHERE person_id IN (SELECT person_id FROM changed);
DELETE FROM findings WHERE person_id IN (SELECT person_id FROM changed);

-- name: xrays
CREATE OR REPLACE TEMP TABLE xray_rows AS
SELECT
    screening_rows.*, screening_rows.rowid AS row_id, place, sex, precedence,
    CASE WHEN score <= top_score THEN version_id END AS version_id
FROM screening_rows
SEMI JOIN live_saves USING (save_id)
JOIN readings
    ON readings.profile_id = screening_rows.profile_id
    AND screened_on BETWEEN first_day AND last_day
WHERE screened_on <= $as_of AND score IS NOT NULL
    AND person_id >= $low AND ($high::VARCHAR IS NULL OR person_id < $high)
    AND ($everyone OR person_id IN (SELECT person_id FROM changed));

INSERT INTO findings
SELECT save_id, sheet, line, parts, person_id, screened_on, NULL, 'no_version'
FROM xray_rows WHERE version_id IS NULL;

-- Most people have one row, and need none of the sorting below.
CREATE OR REPLACE TEMP TABLE several AS
FROM xray_rows
SEMI JOIN (
    SELECT person_id FROM xray_rows GROUP BY person_id HAVING count(*) > 1
) USING (person_id)
WHERE version_id IS NOT NULL;

CREATE OR REPLACE TEMP TABLE judged AS
WITH RECURSIVE
superseding AS (
    -- A later save of a file replaces a record, even where it corrects the record's site.
    SELECT *, save_id < greatest(
        max(save_id) OVER (
            PARTITION BY person_id, file_rank, screened_on, version_id, screened_at, place
        ),
        max(save_id) OVER (
            PARTITION BY person_id, file_rank, screened_on, version_id, score, sex, age
        )
    ) AS replaced
    FROM several JOIN (SELECT save_id, file_rank FROM live_saves) USING (save_id)
),
weighed AS (
    SELECT * EXCLUDE (levels), list_count(levels) AS details,
        min(score) OVER day < max(score) OVER day AS retaken, max(score) OVER day AS highest
    FROM superseding JOIN facts USING (profile_id)
    WHERE NOT replaced
    WINDOW day AS (PARTITION BY person_id, save_id, place, screened_on, screened_at, version_id)
),
ordered AS (
    -- Within a day, a file that lists a retake comes first, then the one with the highest score.
    SELECT *, row_number() OVER (
        PARTITION BY person_id
        ORDER BY screened_on, screened_at, retaken DESC, highest DESC, details DESC,
            file_rank, sheet, line, version_id
    ) AS turn
    FROM weighed
),
copies AS (
    SELECT *, row_number() OVER same > 1 AS copy, first_value(profile_id) OVER same AS original,
        referral <> first_value(referral) OVER same OR symptoms <> first_value(symptoms) OVER same
        AS contradicts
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
)
SELECT
    row_id, visit, save_id, sheet, line, parts, person_id, place, sex, age, screened_on,
    profile_id, version_id, precedence, score,
    max(symptoms) OVER (PARTITION BY visit) AS symptoms,
    max(referral) OVER (PARTITION BY visit) AS referral,
    NOT copy AND row_number() OVER reads = 1 AS scores,
    lead(if(copy, NULL, score)) OVER reads AS repeat_score,
    CASE
        WHEN copy AND (contradicts OR (profile_id <> original AND list_bool_or(
            list_transform(list_zip(own.levels, theirs.levels), lambda pair: pair[1] <> pair[2])
        ))) THEN 'screening_conflict'
        WHEN copy THEN 'repeated'
        WHEN save_id <> first_value(save_id) OVER (
            PARTITION BY visit, version_id, screened_on, screened_at ORDER BY copy, turn
        ) THEN 'screening_conflict'
    END AS finding
FROM visited
JOIN facts AS own USING (profile_id)
JOIN (SELECT profile_id AS original, levels FROM facts) AS theirs USING (original)
WINDOW reads AS (PARTITION BY visit, version_id ORDER BY copy, turn);

INSERT INTO findings
SELECT save_id, sheet, line, parts, person_id, screened_on, NULL, finding
FROM judged WHERE finding IS NOT NULL
UNION ALL
SELECT save_id, sheet, line, parts, person_id, screened_on, NULL, 'replaced'
FROM several ANTI JOIN judged USING (row_id);

CREATE OR REPLACE TEMP VIEW images AS
SELECT
    row_id AS visit, person_id, place, sex, age, screened_on, profile_id, version_id, score,
    symptoms, referral, true AS scores, true AS alone
FROM xray_rows ANTI JOIN several USING (row_id)
WHERE version_id IS NOT NULL
UNION ALL BY NAME
SELECT
    visit, person_id, place, sex, age, screened_on, profile_id, version_id, score,
    symptoms, referral, scores, repeat_score, false AS alone
FROM judged WHERE finding IS NULL;

-- name: results
CREATE OR REPLACE TEMP TABLE runs AS
WITH chosen AS (
    SELECT result_rows.*, result_rows.rowid AS row_id, file_rank, place, dispute
    FROM result_rows
    JOIN live_saves USING (save_id)
    JOIN places ON places.site IS NOT DISTINCT FROM result_rows.site
    LEFT JOIN disputed USING (save_id, cartridge)
    WHERE tested_on <= $as_of
        AND person_id >= $low AND ($high::VARCHAR IS NULL OR person_id < $high)
        AND ($everyone OR person_id IN (SELECT person_id FROM changed))
),
candidates AS (
    -- Place 0 is a site left unnamed, which matches any.
    SELECT chosen.*, visit, alone, images.place AS image_place, sex, age,
        tested_on - screened_on AS days,
        days BETWEEN -$days_before::INTEGER AND $days_after::INTEGER AS in_time,
        in_time AND (chosen.place = 0 OR image_place = 0 OR chosen.place = image_place) AS fits
    FROM images RIGHT JOIN chosen USING (person_id)
),
nearest AS (
    SELECT *, false AS two_people FROM candidates WHERE alone IS NOT false
    UNION ALL
    SELECT *,
        min(image_place) OVER rivals <> max(image_place) OVER rivals
        OR min(sex) OVER rivals <> max(sex) OVER rivals
        OR max(age) OVER rivals - min(age) OVER rivals > 1
    FROM candidates WHERE NOT alone
    WINDOW rivals AS (PARTITION BY row_id, fits)
    -- Of two X-rays equally near, the one before the test wins.
    QUALIFY row_number() OVER (
        PARTITION BY row_id ORDER BY fits DESC, in_time DESC, abs(days), days DESC
    ) = 1
)
SELECT
    row_id, save_id, file_rank, sheet, line, parts, person_id, tested_on, site, place, culture,
    cartridge, outcome, rif_resistant,
    coalesce(dispute, CASE
        WHEN fits THEN if(two_people, 'two_people', NULL)
        WHEN in_time THEN 'other_site'
        WHEN NOT in_time THEN 'outside_window'
        ELSE 'no_screening'
    END) AS finding,
    if(finding IS NULL, visit, NULL) AS visit
FROM nearest;

CREATE OR REPLACE TEMP TABLE surplus AS
WITH
superseding AS (
    SELECT *, if(outcome > 'failed'::outcome, NULL, outcome) AS lapse, save_id < CASE
        WHEN cartridge IS NULL
        THEN max(save_id) OVER (PARTITION BY person_id, file_rank, place, tested_on, culture, lapse)
        ELSE max(save_id) OVER (PARTITION BY person_id, file_rank, cartridge)
    END OR finding IS NOT DISTINCT FROM 'replaced' AS replaced
    FROM runs
    SEMI JOIN (SELECT person_id FROM runs GROUP BY person_id HAVING count(*) > 1) USING (person_id)
),
ordered AS (
    -- A record with a cartridge number comes first, then the one that detected more.
    SELECT *, row_number() OVER (
        PARTITION BY person_id
        ORDER BY cartridge IS NULL, visit IS NULL, outcome DESC, rif_resistant DESC,
            file_rank, sheet, line
    ) AS turn
    FROM superseding WHERE NOT replaced
),
originals AS (
    SELECT row_id, outcome, CASE
        WHEN cartridge IS NULL THEN first((row_id, outcome)) OVER (
            PARTITION BY person_id, coalesce(visit, -1 - place), tested_on, culture, lapse
            ORDER BY turn
        )
        ELSE first((row_id, outcome)) OVER (PARTITION BY person_id, cartridge ORDER BY turn)
    END AS original
    FROM ordered
)
SELECT row_id, 'replaced' AS finding FROM superseding WHERE replaced
UNION ALL
SELECT row_id, if(outcome = original[2], 'repeated', 'result_conflict')
FROM originals WHERE row_id <> original[1];

INSERT INTO findings
SELECT save_id, sheet, line, parts, person_id, tested_on, site,
    coalesce(surplus.finding, runs.finding) AS found
FROM runs LEFT JOIN surplus USING (row_id)
WHERE found IS NOT NULL;

-- name: episodes
INSERT INTO episodes
WITH tests AS (
    SELECT visit,
        max(by_xpert) AS xpert,
        max(by_culture) AS culture,
        max(outcome) AS outcome,
        max(rif_resistant) AS rif_resistant,
        count(by_xpert)::SMALLINT AS cartridges,
        count(if(by_xpert = 'failed'::outcome, 1, NULL))::SMALLINT AS failed_runs,
        min(if(outcome > 'failed'::outcome, tested_on, NULL)) AS verified_on,
        CASE
            WHEN count(found_on) = 0 THEN NULL
            WHEN count(found_on) > 1 OR max(by_culture) >= 'trace'::outcome THEN true
            WHEN max(by_culture) = 'not_detected'::outcome
                OR max(if(by_xpert = 'not_detected'::outcome, tested_on, NULL)) >= min(found_on)
                THEN false
        END AS upheld,
        min(if(by_xpert = 'not_detected'::outcome, tested_on, NULL)) < min(found_on) AS found_later,
        max(if(cartridge IS NULL, NULL, by_xpert)) IS NOT DISTINCT FROM max(by_xpert) AS numbered
    FROM (
        SELECT *,
            if(NOT culture AND outcome >= 'failed'::outcome, outcome, NULL) AS by_xpert,
            if(culture AND outcome >= 'failed'::outcome, outcome, NULL) AS by_culture,
            if(by_xpert >= 'trace'::outcome, tested_on, NULL) AS found_on
        FROM runs ANTI JOIN surplus USING (row_id)
        WHERE visit IS NOT NULL
    )
    GROUP BY visit
),
deciding AS (
    SELECT visit, version_id AS by_version, profile_id AS by_profile, score AS by_score
    FROM judged WHERE scores
    QUALIFY row_number() OVER (PARTITION BY visit ORDER BY precedence, screened_on, score) = 1
)
SELECT
    person_id, screened_on, screened_on - (day(screened_on) - 1)::INTEGER,
    profile_id, version_id, score, by_version, by_profile, by_score,
    symptoms, referral, outcome, xpert, culture, rif_resistant,
    coalesce(cartridges, 0), coalesce(failed_runs, 0), verified_on - screened_on, upheld,
    repeat_score, found_later, numbered, NULL, NULL, NULL
FROM images
LEFT JOIN tests USING (visit)
LEFT JOIN deciding ON deciding.visit = images.visit AND by_version <> version_id
WHERE scores;

-- name: pick_by_id
-- Where an [[audit]] is in force its rule says who was picked, whatever the files say.
UPDATE episodes SET referral = ruled.referral
FROM (
    SELECT episodes.rowid AS row_id, if(bool_or(
        coalesce(deciding_score, score) >= lowest_score
        AND regexp_matches(person_id, '\d')
        AND list_contains(endings, lpad(regexp_extract(person_id, '(\d{1,2})\D*$', 1), 2, '0'))
    ), 'audit'::referral, NULL) AS referral
    FROM episodes JOIN picks
        ON picks.profile_id = episodes.profile_id AND screened_on BETWEEN first_day AND last_day
    WHERE referral IS DISTINCT FROM 'clinical'::referral
    GROUP BY ALL
) AS ruled
WHERE episodes.rowid = row_id AND episodes.referral IS DISTINCT FROM ruled.referral;

-- name: near_misses
-- The one finding that depends on other people's rows, so it is settled by date, not by person.
CREATE OR REPLACE TEMP MACRO bare(id) AS regexp_replace(upper(id), '[^\pL0-9]', '', 'g');
CREATE OR REPLACE TEMP MACRO unpadded(id) AS bare(regexp_replace(id, '(^|[^0-9])0+', '\1', 'g'));
-- Near matches share this, and it is far quicker to work out for everyone.
CREATE OR REPLACE TEMP MACRO skeleton(id) AS translate(upper(id), '0 -_/.:#', '');

CREATE OR REPLACE TEMP TABLE strays AS
SELECT DISTINCT person_id, dated FROM findings
WHERE finding IN ('no_screening', 'near_miss') AND dated BETWEEN $first AND $last;

UPDATE findings SET finding = if(near, 'near_miss', 'no_screening')
FROM (
    SELECT strays.*, bool_or(
        bare(episodes.person_id) = bare(strays.person_id)
        OR unpadded(episodes.person_id) = unpadded(strays.person_id)
    ) AS near
    FROM (
        FROM episodes
        WHERE screened_on >= (SELECT min(dated) FROM strays) - $days_after::INTEGER
            AND screened_on <= (SELECT max(dated) FROM strays) + $days_before::INTEGER
    ) AS episodes
    RIGHT JOIN strays
        ON skeleton(episodes.person_id) = skeleton(strays.person_id)
        AND dated - screened_on BETWEEN -$days_before::INTEGER AND $days_after::INTEGER
    GROUP BY ALL
) AS matched
WHERE findings.person_id = matched.person_id AND findings.dated = matched.dated
    AND finding IN ('no_screening', 'near_miss');

-- name: finish
UPDATE saves SET linked = true WHERE NOT linked;
DROP VIEW images;
DROP TABLE xray_rows;
DROP TABLE several;
DROP TABLE judged;
DROP TABLE runs;
DROP TABLE changed;
