package io.bennu.hibernate;

import org.hibernate.dialect.Dialect;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolver;
import org.jspecify.annotations.Nullable;

/** The service through which Hibernate finds the dialect, by the database's product name. */
public final class BennuDialectResolver implements DialectResolver {
  private static final long serialVersionUID = 1L;

  @Override
  public @Nullable Dialect resolveDialect(DialectResolutionInfo info) {
    return "Bennu".equals(info.getDatabaseName()) ? new BennuDialect(info) : null;
  }
}
