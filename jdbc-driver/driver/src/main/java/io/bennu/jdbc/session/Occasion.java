package io.bennu.jdbc.session;

import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a statement is being planned for. It matters only to a plan that lists the catalog, which is
 * made anew for each run.
 *
 * @param values of the parameters, as far as they are known
 */
record Occasion(boolean runs, IntFunction<@Nullable Object> values) {
  static final Occasion PREPARING = new Occasion(false, parameter -> null);
  static final Occasion ANY_RUN = new Occasion(true, parameter -> null);

  static Occasion runWith(Parameters bound) {
    return new Occasion(
        true,
        parameter -> parameter < bound.width() && bound.tag(parameter) != Parameters.UNSET
            ? bound.value(parameter)
            : null);
  }

  /** The same, for the text from which these values were lifted. */
  Occasion lifted(List<Object> literals) {
    return new Occasion(runs, literals::get);
  }
}
