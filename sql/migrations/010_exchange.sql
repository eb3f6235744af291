-- Exchange with other systems.

-- What is wrong with each download, and with sending, until it comes right.
CREATE TABLE exchange_troubles (
    subject VARCHAR PRIMARY KEY,
    outage BIGINT NOT NULL,  -- tells this one from an earlier one, in the keys of alerts
    code VARCHAR NOT NULL,
    figures VARCHAR NOT NULL
);

-- The values that DHIS2 was given. A later turn overrides an earlier one.
CREATE TABLE dhis2_values (
    destination VARCHAR NOT NULL,  -- a digest, since an address can hold a secret
    turn INTEGER NOT NULL,
    as_of DATE NOT NULL,
    "dataElement" VARCHAR NOT NULL,
    period VARCHAR NOT NULL,
    "orgUnit" VARCHAR NOT NULL,
    "categoryOptionCombo" VARCHAR NOT NULL,
    value BIGINT,  -- null if no answer came, so that the server may hold anything
    error VARCHAR  -- if it was rejected: DHIS2's code, or empty
);

-- While the counts and the mapping give this digest, nothing is due before this day.
CREATE TABLE dhis2_settled (inputs VARCHAR NOT NULL, next_due DATE NOT NULL);
