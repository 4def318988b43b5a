// DML: the statements that change a table's rows.
parser grammar Manipulations;

manipulation
    : INSERT INTO? path columnNames? (VALUES row (',' row)* | query)       # insert
    | UPDATE path alias? assignments (FROM joins)? (WHERE expression)?     # update
    | DELETE FROM? path alias? (WHERE expression)?                         # delete
    | MERGE INTO? path alias? USING fromItem ON expression mergeClause+    # merge
    | TRUNCATE TABLE path                                                  # truncate
    ;

row: '(' cell (',' cell)* ')';
cell: expression | DEFAULT;
assignments: SET assignment (',' assignment)*;
assignment: identifier ('.' word)* '=' cell;

mergeClause
    : WHEN (MATCHED | NOT MATCHED (BY (TARGET | SOURCE))?) (AND expression)? THEN mergeAction
    ;
mergeAction: INSERT columnNames? (VALUES row | ROW) | UPDATE assignments | DELETE;
