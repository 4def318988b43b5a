// CREATE and DROP of schemas, tables and views.
parser grammar Definitions;

definition
    : CREATE orReplace? SCHEMA ifNotExists? path optionList?                      # createSchema
    | CREATE orReplace? temporary? TABLE ifNotExists? path COPY path optionList?  # copyTable
    | CREATE orReplace? SNAPSHOT? TABLE ifNotExists? path CLONE path
      (FOR (SYSTEM_TIME | SYSTEM TIME) AS OF expression)? optionList?             # cloneTable
    | CREATE orReplace? temporary? TABLE ifNotExists? path (tableElements | LIKE path)?
      (PARTITION BY expression)? clusterBy? optionList? (AS query)?               # createTable
    | CREATE orReplace? MATERIALIZED? VIEW ifNotExists? path columnNames?
      (PARTITION BY expression)? clusterBy? optionList? AS query                  # createView
    | DROP SCHEMA ifExists? path (CASCADE | RESTRICT)?                            # dropSchema
    | DROP entityKind ifExists? path                                              # dropTable
    ;

entityKind: SNAPSHOT? TABLE | MATERIALIZED? VIEW;
temporary: TEMP | TEMPORARY;
orReplace: OR REPLACE;
ifExists: IF EXISTS;
ifNotExists: IF NOT EXISTS;
columnNames: '(' identifier (',' identifier)* ')';
clusterBy: CLUSTER BY identifier (',' identifier)*;
optionList: OPTIONS '(' (option (',' option)*)? ')';
option: identifier '=' expression;

tableElements: '(' tableElement (',' tableElement)* ','? ')';
tableElement: primaryKey | (CONSTRAINT identifier)? foreignKey | column;
column: identifier type columnAttribute* optionList?;
columnAttribute
    : NOT NULL
    | DEFAULT expression
    | PRIMARY KEY enforcement?
    | (CONSTRAINT identifier)? reference
    ;
primaryKey: PRIMARY KEY columnNames enforcement?;
foreignKey: FOREIGN KEY columnNames reference;
reference: REFERENCES path columnNames enforcement?;
enforcement: NOT? ENFORCED;
