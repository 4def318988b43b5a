// Changes to schemas, tables and views that exist.
parser grammar Alterations;

alteration
    : ALTER SCHEMA ifExists? path SET optionList                           # alterSchema
    | ALTER entityKind ifExists? path alterAction (',' alterAction)*       # alterTable
    | OPTIMIZE TABLE path                                                  # optimize
    ;

alterAction
    : SET optionList                                                       # setOptions
    | RENAME TO path                                                       # renameTo
    | ADD COLUMN ifNotExists? column                                       # addColumn
    | DROP COLUMN ifExists? identifier                                     # dropColumn
    | RENAME COLUMN ifExists? identifier TO identifier                     # renameColumn
    | ALTER COLUMN ifExists? identifier columnChange                       # alterColumn
    | ADD primaryKey                                                       # addPrimaryKey
    | DROP PRIMARY KEY ifExists?                                           # dropPrimaryKey
    | ADD (CONSTRAINT ifNotExists? identifier)? foreignKey                 # addForeignKey
    | DROP CONSTRAINT ifExists? identifier                                 # dropConstraint
    | SET PARTITION BY expression                                          # setPartitioning
    | SET clusterBy                                                        # setClustering
    ;

columnChange
    : SET (DATA TYPE type | DEFAULT expression | optionList)
    | DROP (DEFAULT | NOT NULL)
    ;
