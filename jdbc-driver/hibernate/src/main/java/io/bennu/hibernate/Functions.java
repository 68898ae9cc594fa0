package io.bennu.hibernate;

import static org.hibernate.query.sqm.produce.function.FunctionParameterType.INTEGER;
import static org.hibernate.query.sqm.produce.function.FunctionParameterType.STRING;

import org.hibernate.boot.model.FunctionContributions;
import org.hibernate.dialect.function.CommonFunctionFactory;
import org.hibernate.dialect.function.TruncFunction;
import org.hibernate.query.sqm.function.SqmFunctionRegistry;
import org.hibernate.type.spi.TypeConfiguration;

/** The functions of HQL that Bennu has beyond Hibernate's defaults, or spells another way. */
final class Functions {
  private Functions() {}

  static void register(FunctionContributions contributions) {
    CommonFunctionFactory common = new CommonFunctionFactory(contributions);
    common.arrayLength_cardinality();
    common.ascii();
    common.bitLength_pattern("octet_length(?1)*8");
    common.cbrt();
    common.chr_char();
    common.cot();
    common.degrees();
    common.everyAny_boolAndOr();
    common.initcap();
    common.lastDay();
    common.listagg(null);
    common.log10();
    common.median();
    common.octetLength();
    common.pi();
    common.radians();
    common.rand();
    common.repeat();
    common.reverse();
    common.stddevPopSamp();
    common.varPopSamp();
    common.windowFunctions();
    common.inverseDistributionOrderedSetAggregates();

    SqmFunctionRegistry registry = contributions.getFunctionRegistry();
    TypeConfiguration types = contributions.getTypeConfiguration();
    registry.registerBinaryTernaryPattern(
        "locate",
        types.standardBasicTypeForJavaType(Integer.class),
        "position(?1 in ?2)",
        "position(?1 in ?2 from ?3)",
        STRING,
        STRING,
        INTEGER,
        types);
    registry.registerPattern(
        "array_contains", "(?2=any(?1))", types.standardBasicTypeForJavaType(Boolean.class));
    // Bennu's own TRUNC rounds a negative number down, as Phoenix's does.
    registry.register(
        "trunc",
        new TruncFunction(
            "truncate(?1)",
            "truncate(?1,?2)",
            TruncFunction.DatetimeTrunc.DATE_TRUNC,
            null,
            types));
    registry.registerAlternateKey("truncate", "trunc");
  }
}
