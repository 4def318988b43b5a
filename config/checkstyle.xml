<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job and bug patterns are Error Prone's. These rules cover the rest. -->
<module name="Checker">
  <property name="fileExtensions" value="java"/>
  <module name="BeforeExecutionExclusionFileFilter">
    <property name="fileNamePattern" value="[\\/](target|node_modules)[\\/]"/>
  </module>
  <module name="JavadocPackage">
    <property name="id" value="packageInfo"/>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="id" value="packageInfo"/>
    <property name="files" value="[\\/]src[\\/]test[\\/]"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="RedundantImport"/>
    <module name="NeedBraces"/>
    <module name="EmptyStatement"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="ModifierOrder"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="UpperEll"/>
    <module name="ArrayTypeStyle"/>
    <module name="PackageName"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="RecordComponentName"/>
    <module name="ConstantName"/>
    <module name="TodoComment">
      <property name="format" value="TO[D]O|FIX[M]E"/>
    </module>
  </module>
</module>
