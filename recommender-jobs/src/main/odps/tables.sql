-- Friends

CREATE TABLE friend_in (
  uid STRING,
  friends STRING COMMENT 'separated by white space or commas'
);

CREATE TABLE friend_out (
  userA STRING,
  userB STRING,
  cnt BIGINT COMMENT 'common friends'
);

CREATE TABLE friend_top (
  uid STRING,
  rank BIGINT,
  candidate STRING,
  score DOUBLE
);

CREATE TABLE friend_evaluation (
  method STRING COMMENT 'a value of friend.score',
  users BIGINT COMMENT 'with a hidden and a kept tie',
  precision_at_k DOUBLE,
  recall_at_k DOUBLE,
  f1_at_k DOUBLE,
  ndcg_at_k DOUBLE,
  coverage DOUBLE
);

-- What each score recommends when the hidden ties are left out.
CREATE TABLE friend_evaluation_top (
  uid STRING,
  rank BIGINT,
  candidate STRING,
  score DOUBLE
) PARTITIONED BY (method STRING);

-- Keywords

CREATE TABLE shop_items (
  mall_id STRING,
  mall_name STRING,
  shop_id STRING,
  shop_name STRING,
  item_text STRING
) PARTITIONED BY (dt STRING);

CREATE TABLE dwd_shop_tags (
  mall_id STRING,
  mall_name STRING,
  shop_id STRING,
  shop_name STRING,
  word STRING,
  `count` BIGINT
);
