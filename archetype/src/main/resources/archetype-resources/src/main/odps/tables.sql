CREATE TABLE ${tablePrefix}_in (
  line STRING
);

CREATE TABLE ${tablePrefix}_out (
  word STRING,
  cnt BIGINT
);
