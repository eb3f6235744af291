-- What was read. These tables are the record; nothing in them is worked out from another.

CREATE TABLE saves (
    -- One version of one file.
    save_id INTEGER NOT NULL,
    file VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    lines INTEGER NOT NULL,
    records INTEGER NOT NULL,
    linked BOOLEAN NOT NULL
);

CREATE TABLE inbox (
    -- The latest look at each file name.
    file VARCHAR PRIMARY KEY,
    signature VARCHAR NOT NULL,
    reading VARCHAR NOT NULL,
    digest VARCHAR,
    status VARCHAR NOT NULL,
    note VARCHAR
);

CREATE TABLE withdrawn (digest VARCHAR PRIMARY KEY);

CREATE TABLE profiles (
    -- Each distinct combination of the columns that many people share.
    profile_id INTEGER NOT NULL,
    product VARCHAR,
    version VARCHAR,
    site VARCHAR,
    sex VARCHAR,
    age_band VARCHAR,
    child BOOLEAN NOT NULL,
    traits VARCHAR NOT NULL  -- a JSON object of the other subgroup columns
);

-- Both are in order of precedence.
CREATE TYPE outcome AS ENUM ('failed', 'not_detected', 'trace', 'detected');
CREATE TYPE referral AS ENUM ('clinical', 'audit');

CREATE TABLE screening_rows (
    save_id INTEGER NOT NULL,
    sheet VARCHAR,
    line UINTEGER NOT NULL,
    parts UTINYINT NOT NULL,  -- records that came from this line
    person_id VARCHAR NOT NULL,
    screened_on DATE NOT NULL,
    screened_at TIME,
    score INTEGER NOT NULL,  -- in ten-millionths of a point
    age SMALLINT,
    symptoms BOOLEAN,
    referral referral,
    profile_id INTEGER NOT NULL
);

CREATE TABLE result_rows (
    save_id INTEGER NOT NULL,
    sheet VARCHAR,
    line UINTEGER NOT NULL,
    parts UTINYINT NOT NULL,
    person_id VARCHAR NOT NULL,
    tested_on DATE NOT NULL,
    site VARCHAR,
    culture BOOLEAN NOT NULL,
    cartridge VARCHAR,
    outcome outcome NOT NULL,
    rif_resistant BOOLEAN
);

CREATE TABLE row_problems (
    save_id INTEGER NOT NULL,
    sheet VARCHAR,
    line UINTEGER NOT NULL,
    "column" VARCHAR,
    reason VARCHAR NOT NULL,
    set_aside BOOLEAN NOT NULL,
    invalid_image BOOLEAN NOT NULL,
    site VARCHAR,
    dated DATE,
    person_id VARCHAR,
    value VARCHAR
);

-- What was decided and announced.

CREATE TABLE applied_thresholds (
    position INTEGER NOT NULL,
    product VARCHAR NOT NULL,
    version VARCHAR NOT NULL,
    subgroup VARCHAR NOT NULL,
    level VARCHAR NOT NULL,
    threshold DOUBLE NOT NULL,
    start DATE NOT NULL
);

CREATE TABLE recommendations (
    position INTEGER NOT NULL,
    as_of DATE NOT NULL,
    product VARCHAR NOT NULL,
    version VARCHAR NOT NULL,
    subgroup VARCHAR NOT NULL,
    level VARCHAR NOT NULL,
    decision VARCHAR NOT NULL,
    current_threshold DOUBLE NOT NULL,
    recommended_threshold DOUBLE,
    reason VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    announced BOOLEAN NOT NULL,
    data_cut_off DATE,
    data_digest VARCHAR NOT NULL,
    settings VARCHAR NOT NULL,
    software VARCHAR NOT NULL
);

CREATE TABLE alerts (
    position INTEGER NOT NULL,
    key VARCHAR PRIMARY KEY,
    kind VARCHAR NOT NULL,
    raised_on DATE NOT NULL,
    title VARCHAR NOT NULL,
    body VARCHAR NOT NULL,
    delivered BOOLEAN NOT NULL DEFAULT false
);

-- What is worked out from the above, and can be worked out again.

CREATE TABLE state (name VARCHAR PRIMARY KEY, value VARCHAR);

CREATE TABLE versions (
    version_id SMALLINT NOT NULL,
    product VARCHAR NOT NULL,
    version VARCHAR NOT NULL
);

CREATE TABLE episodes (
    person_id VARCHAR NOT NULL,
    screened_on DATE NOT NULL,
    month DATE NOT NULL,
    profile_id INTEGER NOT NULL,
    version_id SMALLINT NOT NULL,
    score INTEGER NOT NULL,
    -- Set when another version read the same X-ray, and decided who was tested.
    deciding_version_id SMALLINT,
    deciding_profile_id INTEGER,
    deciding_score INTEGER,
    symptoms BOOLEAN,
    referral referral,
    outcome outcome,  -- of Xpert and culture together
    xpert outcome,
    culture outcome,
    rif_resistant BOOLEAN,
    cartridges SMALLINT NOT NULL,
    failed_runs SMALLINT NOT NULL,
    days_to_result SMALLINT
);

CREATE TABLE findings (
    -- Each record that linking did not simply use.
    save_id INTEGER NOT NULL,
    sheet VARCHAR,
    line UINTEGER NOT NULL,
    parts UTINYINT NOT NULL,
    person_id VARCHAR NOT NULL,
    dated DATE NOT NULL,
    site VARCHAR,
    finding VARCHAR NOT NULL
);

CREATE VIEW live_saves AS
SELECT
    *,
    -- Ranked by name, so that the order of loading never settles anything between files.
    dense_rank() OVER (ORDER BY file)::INTEGER AS file_rank,
    save_id = max(save_id) OVER (PARTITION BY file) AS latest
FROM saves
WHERE digest NOT IN (SELECT digest FROM withdrawn);
