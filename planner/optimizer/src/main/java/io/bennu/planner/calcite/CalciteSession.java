package io.bennu.planner.calcite;

import io.bennu.parser.PlainOperator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.metadata.RelMetadataQueryBase;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeCoercionRule;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Calcite's validator and converter, for one query. */
public final class CalciteSession {
  private static final SqlValidator.Config VALIDATION = SqlValidator.Config.DEFAULT
      .withIdentifierExpansion(true)
      .withTypeCoercionEnabled(false)
      .withDefaultNullCollation(NullCollation.FIRST)
      .withConformance(SqlConformanceEnum.LENIENT);

  /**
   * Merging projections is left to Bennu's rules, which never compute a value twice. Calcite must
   * not drop a DISTINCT either: it does not see the grouping sets that repeat a group's keys.
   */
  private static final SqlToRelConverter.Config CONVERSION = SqlToRelConverter.config()
      .withTrimUnusedFields(false)
      .withExpand(false)
      .withRelBuilderConfigTransform(
          config -> config.withSimplify(false).withBloat(-1).withAggregateUnique(true));

  private final SqlValidator validator;
  private final SqlToRelConverter converter;

  private CalciteSession(Map<String, List<String>> tables) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    tables.forEach((name, fields) -> schema.add(name, new AbstractTable() {
      @Override
      public RelDataType getRowType(RelDataTypeFactory factory) {
        return CalciteTypes.row(fields);
      }
    }));
    CalciteCatalogReader catalog = new CalciteCatalogReader(
        schema, List.of(), CalciteTypes.FACTORY, CalciteConnectionConfig.DEFAULT);
    validator = new Validator(catalog);
    RelOptCluster cluster = RelOptCluster.create(
        new HepPlanner(HepProgram.builder().build()), new RexBuilder(CalciteTypes.FACTORY));
    converter = new SqlToRelConverter(
        null, validator, catalog, cluster, CalciteSession::convertlet, CONVERSION);
  }

  /** Each table is given by its name and those of its fields. */
  public static RelRoot convert(SqlNode query, Map<String, List<String>> tables) {

    try {
      CalciteSession session = new CalciteSession(tables);
      useOwnOperators(query);
      return session.converter.convertQuery(session.validator.validate(query), false, true);
    } finally {
      // Left on the application's thread, they would keep the driver's classes loaded.
      RelMetadataQueryBase.THREAD_PROVIDERS.remove();
      SqlTypeCoercionRule.THREAD_PROVIDERS.remove();
    }
  }

  /** Only an alias and the directions of a sort are left as a {@link PlainOperator}. */
  private static void useOwnOperators(@Nullable SqlNode node) {
    if (node instanceof SqlBasicCall call && call.getOperator() instanceof PlainOperator) {
      call.setOperator(
          switch (call.getKind()) {
            case DESCENDING -> SqlStdOperatorTable.DESC;
            case NULLS_FIRST -> SqlStdOperatorTable.NULLS_FIRST;
            case NULLS_LAST -> SqlStdOperatorTable.NULLS_LAST;
            default -> SqlStdOperatorTable.AS;
          });
    }
    if (node instanceof SqlNodeList items) {
      items.forEach(CalciteSession::useOwnOperators);
    } else if (node instanceof SqlCall call) {
      call.getOperandList().forEach(CalciteSession::useOwnOperators);
    }
  }

  private static @Nullable SqlRexConvertlet convertlet(SqlCall call) {
    return call.getOperator() instanceof OpaqueOperator
        ? CalciteSession::convertOpaque
        : StandardConvertletTable.INSTANCE.get(call);
  }

  private static RexNode convertOpaque(SqlRexContext context, SqlCall call) {
    OpaqueOperator operator = (OpaqueOperator) call.getOperator();
    List<RexNode> operands =
        call.getOperandList().stream().map(context::convertExpression).toList();
    return context.getRexBuilder().makeCall(operator.type(), operator, operands);
  }

  /** Calcite asks whether a query aggregates for each select item, and reads them all each time. */
  private static final class Validator extends SqlValidatorImpl {
    private final IdentityHashMap<SqlSelect, Boolean> aggregating = new IdentityHashMap<>();

    Validator(CalciteCatalogReader catalog) {
      super(new NoBareFunctions(), catalog, CalciteTypes.FACTORY, VALIDATION);
    }

    @Override
    public boolean isAggregate(SqlSelect select) {
      return aggregating.computeIfAbsent(select, super::isAggregate);
    }
  }

  /** The standard operators, without those such as USER that would hide a column of that name. */
  private static final class NoBareFunctions implements SqlOperatorTable {
    @Override
    public void lookupOperatorOverloads(
        SqlIdentifier name,
        @Nullable SqlFunctionCategory category,
        SqlSyntax syntax,
        List<SqlOperator> found,
        SqlNameMatcher matcher) {
      SqlStdOperatorTable.instance()
          .lookupOperatorOverloads(name, category, syntax, found, matcher);
      found.removeIf(operator -> operator.getSyntax() == SqlSyntax.FUNCTION_ID
          || operator.getSyntax() == SqlSyntax.FUNCTION_ID_CONSTANT);
    }

    @Override
    public List<SqlOperator> getOperatorList() {
      return SqlStdOperatorTable.instance().getOperatorList();
    }
  }
}
