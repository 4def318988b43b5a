// LOAD DATA and EXPORT DATA.
parser grammar Transfers;

transfer
    : LOAD DATA (INTO | OVERWRITE) path tableElements? (PARTITION BY expression)? clusterBy?
      optionList? FROM FILES '(' option (',' option)* ')'                         # loadData
    | EXPORT DATA optionList AS query                                             # exportData
    ;
