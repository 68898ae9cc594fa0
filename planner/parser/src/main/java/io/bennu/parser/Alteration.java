package io.bennu.parser;

import io.bennu.api.catalog.Ddl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an ALTER TABLE or ALTER VIEW does. */
public sealed interface Alteration {
  <R> R accept(Visitor<R> visitor);

  /** One method for each kind of alteration. */
  interface Visitor<R> {
    R ready(Ready ready);

    R add(Add add);

    R setDefault(SetDefault set);

    R setOptions(SetOptions set);
  }

  /** One that needs no planning. */
  record Ready(Ddl ddl) implements Alteration {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.ready(this);
    }
  }

  /**
   * ADD, of columns or constraints.
   *
   * @param cascade the indexes that CASCADE INDEX names: empty for ALL, null without that clause
   */
  record Add(
      boolean ifNotExists,
      Definition.Elements elements,
      Options options,
      @Nullable List<String> cascade)
      implements Alteration {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.add(this);
    }
  }

  /** ALTER COLUMN SET DEFAULT. */
  record SetDefault(Ddl.ColumnName column, Fragment value) implements Alteration {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.setDefault(this);
    }
  }

  /** SET of options. */
  record SetOptions(Options options) implements Alteration {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.setOptions(this);
    }
  }
}
