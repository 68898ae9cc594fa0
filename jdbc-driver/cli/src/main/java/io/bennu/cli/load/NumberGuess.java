package io.bennu.cli.load;

import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The narrowest type that holds every value of a field exactly, if read with one decimal mark. */
final class NumberGuess {
  private static final int LONG_DIGITS = 18;
  /** The most digits of a DECIMAL(18,s) that a file may use, so that later values have room. */
  private static final int ROOMY_DIGITS = 12;

  private static final int DOUBLE_DIGITS = 15;
  private static final int DOUBLE_SCALE = 290;
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  /** What is as likely a code as a number: 007, +4930123, 12E3, (030), 555 123, 10.200.100.250. */
  private static final Pattern CODE =
      Pattern.compile("[-−]?0\\d.*|[+(].*|.*-|\\d+[eE]\\d+|[\\d ]+ \\d+|\\d+(\\.\\d+){2,}|.*[.,]");

  private static final Pattern MODEST = Pattern.compile("[^eE]{1,400}([eE][-+]?0*[0-3]?\\d?\\d)?");

  /** What a spreadsheet makes of 1970-01-01 and of 2050-01-01. */
  private static final BigDecimal FIRST_SERIAL = BigDecimal.valueOf(25_569);

  private static final BigDecimal LAST_SERIAL = BigDecimal.valueOf(54_789);

  private final DecimalMark mark;
  private final boolean typed;
  private boolean possible = true;
  private boolean floating;
  private boolean fitsDouble = true;
  private boolean fitsLong = true;
  private boolean finite = true;
  private boolean serials = true;
  private int wholeDigits;
  private int scale;
  private int precision;

  /** @param typed whether the file says that the values are numbers */
  NumberGuess(DecimalMark mark, boolean typed) {
    this.mark = mark;
    this.typed = typed;
  }

  boolean isPossible() {
    return possible;
  }

  /** Whether every value could be a recent date, as a spreadsheet counts them. */
  boolean mayBeSerials() {
    return possible && finite && serials;
  }

  /** Returns whether this value is a number. */
  boolean add(String text) {
    if (NOT_FINITE.contains(text)) {
      finite = false;
      return true;
    }
    BigDecimal number = read(text);
    if (number == null) {
      possible = false;
      return false;
    }
    serials = serials && number.compareTo(FIRST_SERIAL) >= 0 && number.compareTo(LAST_SERIAL) <= 0;
    wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
    scale = Math.max(scale, number.scale());
    precision = Math.max(precision, number.precision());
    floating |= text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
    fitsLong &= number.precision() <= LONG_DIGITS || number.unscaledValue().bitLength() < Long.SIZE;
    fitsDouble = fitsDouble && survivesAsDouble(number);
    return true;
  }

  private @Nullable BigDecimal read(String text) {
    BigDecimal plain = PlainText.number(text, mark.symbol);
    if (plain != null) {
      return hasLeadingZero(text) ? null : plain;
    }
    String spelt = !typed && CODE.matcher(text).matches() ? null : mark.read(text);
    return spelt != null && MODEST.matcher(spelt).matches() ? new BigDecimal(spelt) : null;
  }

  private static boolean hasLeadingZero(String text) {
    int first = text.startsWith("-") ? 1 : 0;
    return text.startsWith("0", first)
        && text.length() > first + 1
        && Character.isDigit(text.charAt(first + 1));
  }

  private static boolean survivesAsDouble(BigDecimal number) {
    if (number.precision() <= DOUBLE_DIGITS && Math.abs(number.scale()) < DOUBLE_SCALE) {
      return true;
    }
    double value = number.doubleValue();
    return Double.isFinite(value) && BigDecimal.valueOf(value).compareTo(number) == 0;
  }

  /** Empty if no numeric type is exact. */
  Optional<DataType> type() {
    if (!possible || (!finite && (!fitsDouble || precision == 0))) {
      return Optional.empty();
    } else if ((floating || !finite) && fitsDouble) {
      return Optional.of(DataType.DOUBLE);
    } else if (scale == 0 && fitsLong && !floating) {
      return Optional.of(DataType.BIGINT);
    } else if (wholeDigits + scale <= ROOMY_DIGITS) {
      return Optional.of(new DataType(TypeKind.DECIMAL, LONG_DIGITS, scale));
    }
    return precision <= DataType.MAX_DECIMAL_DIGITS
        ? Optional.of(DataType.DECIMAL)
        : Optional.empty();
  }
}
