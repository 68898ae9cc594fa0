package io.bennu.hibernate;

import jakarta.persistence.TemporalType;
import java.time.ZoneId;
import org.hibernate.dialect.DatabaseVersion;
import org.hibernate.dialect.Dialect;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.query.sqm.CastType;
import org.hibernate.query.sqm.IntervalType;
import org.hibernate.query.sqm.TemporalUnit;
import org.hibernate.sql.ast.spi.SqlAppender;

/**
 * HQL's dates and times. Bennu's DATE and TIME both hold a day and a time of day, so the part that
 * Java's types lack is cut off here.
 *
 * <p>A method that takes a unit comes twice: for Hibernate 6, and then for Hibernate 7.
 */
abstract class TemporalDialect extends Dialect {
  TemporalDialect(DatabaseVersion version) {
    super(version);
  }

  TemporalDialect(DialectResolutionInfo info) {
    super(info);
  }

  @Override
  public String currentDate() {
    return dayOf("current_timestamp");
  }

  @Override
  public String currentTime() {
    return timeOf("current_timestamp");
  }

  /** The clock gives the JVM's local time, and Hibernate stores instants in UTC. */
  @Override
  public String currentTimestampWithTimeZone() {
    return "convert_tz(current_timestamp,'" + ZoneId.systemDefault().getId() + "','UTC')";
  }

  @Override
  public String castPattern(CastType from, CastType to) {
    return switch (to) {
      case DATE -> dayOf("cast(?1 as date)");
      case TIME -> timeOf("cast(?1 as time)");
      case STRING ->
        switch (from) {
          case DATE -> "to_char(?1,'yyyy-MM-dd')";
          case TIME -> "to_char(?1,'HH:mm:ss')";
          default -> super.castPattern(from, to);
        };
      default -> super.castPattern(from, to);
    };
  }

  private static String dayOf(String value) {
    return "trunc(" + value + ",'DAY')";
  }

  private static String timeOf(String value) {
    return "cast(to_char(" + value + ",'''1970-01-01'' HH:mm:ss.SSS') as time)";
  }

  /** HQL's patterns are those of Java, as Bennu's are. */
  @Override
  public void appendDatetimeFormat(SqlAppender appender, String format) {
    appender.appendSql(format.replace("'", "''"));
  }

  @Override
  public String extractPattern(TemporalUnit unit) {
    return extract(unit.name());
  }

  public String extractPattern(org.hibernate.query.common.TemporalUnit unit) {
    return extract(unit.name());
  }

  private static String extract(String unit) {
    return switch (unit) {
      case "DAY_OF_WEEK" -> "extract(dow from ?2)";
      case "DAY_OF_MONTH" -> "extract(day from ?2)";
      case "DAY_OF_YEAR" -> "extract(doy from ?2)";
      case "SECOND" -> "(extract(nanosecond from ?2)/1e9)";
      default -> "extract(?1 from ?2)";
    };
  }

  @Override
  public String timestampaddPattern(TemporalUnit unit, TemporalType type, IntervalType interval) {
    return add(unit.name(), type);
  }

  public String timestampaddPattern(
      org.hibernate.query.common.TemporalUnit unit, TemporalType type, IntervalType interval) {
    return add(unit.name(), type);
  }

  private static String add(String unit, TemporalType type) {
    String sum = unit.equals("SECOND")
        ? "timestampadd(nanosecond,cast((?2)*1000000000 as bigint),?3)"
        : "timestampadd(?1,?2,?3)";
    return type == TemporalType.TIME ? timeOf(sum) : sum;
  }

  @Override
  public String timestampdiffPattern(TemporalUnit unit, TemporalType from, TemporalType to) {
    return "timestampdiff(?1,?2,?3)";
  }

  @SuppressWarnings("unused")
  public String timestampdiffPattern(
      org.hibernate.query.common.TemporalUnit unit, TemporalType from, TemporalType to) {
    return "timestampdiff(?1,?2,?3)";
  }
}
