package io.bennu.functions;

import static io.bennu.functions.Parameter.ANY;
import static io.bennu.functions.Parameter.BOOLEAN;
import static io.bennu.functions.Parameter.TEXT;
import static io.bennu.functions.Parameter.WHOLE;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.text.Collator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The functions on text. They count characters, where Calcite's count Java's chars. */
final class TextFunctions {
  private TextFunctions() {}

  static void define() {
    Library.add("UPPER", TEXT)
        .optional(TEXT)
        .returnsOfText(TextFunctions::sameWidth, a -> inCase(a, true));
    Library.add("LOWER", TEXT)
        .optional(TEXT)
        .returnsOfText(TextFunctions::sameWidth, a -> inCase(a, false));
    Library.add("INITCAP", TEXT).returns(TextFunctions::sameWidth, a -> initialCapitals(a.text(0)));
    Library.add("REVERSE", TEXT).returnsOfText(TextFunctions::sameWidth, a -> Utf8::writeReversed);
    Library.add("ASCII", TEXT)
        .returns(
            DataType.INTEGER, a -> a.text(0).isEmpty() ? 0L : (long) a.text(0).codePointAt(0));
    Library.add("CHR", WHOLE).returns(DataType.VARCHAR, a -> character(a.whole(0)));
    Library.add("POSITION", TEXT, TEXT)
        .optional(WHOLE)
        .onStored(List.of(1), a -> a.has(2) ? null : TextParts.position(a.utf8(0, "")))
        .returns(DataType.INTEGER, a -> Characters.find(a.text(1), a.text(0), a.whole(2, 1) - 1));
    Library.add("REPEAT", TEXT, WHOLE)
        .returns(DataType.VARCHAR, a -> repeat(a, a.text(0), a.whole(1)));
    Library.add("OVERLAY", TEXT, TEXT, WHOLE)
        .optional(WHOLE)
        .returns(DataType.VARCHAR, TextFunctions::overlay);
    Library.add("TRANSLATE", TEXT, TEXT, TEXT).returnsOfText(TextFunctions::translate);
    Library.add("COLLATION_KEY", TEXT, TEXT)
        .optional(BOOLEAN, WHOLE, WHOLE)
        .takingNulls()
        .returns(DataType.VARBINARY, a -> a.has(0) && a.has(1) ? collationKey(a) : null);
    Library.addInternal("NULL_IF_EMPTY", ANY)
        .returns(Signature.Result::likeFirst, a -> unlessEmpty(a.value(0)));
  }

  private static DataType sameWidth(List<Expr> operands) {
    DataType text = operands.get(0).type();
    return text.kind() == TypeKind.CHAR ? text : DataType.VARCHAR;
  }

  private static StoredCode.TextOfText inCase(Arguments a, boolean upper) {
    Locale locale = a.has(1) ? a.prepared(1, 2, () -> locale(a.text(1))) : Locale.ROOT;
    return new LetterCase(upper, locale);
  }

  private static Locale locale(String name) {
    Locale locale = Locale.forLanguageTag(name.replace('_', '-'));
    if (locale.getLanguage().length() < 2 || locale.getLanguage().length() > 3) {
      throw SqlError.BAD_ARGUMENT.with(
          Values.toSql(name) + " is not a locale. Use one such as 'tr' or 'de_CH'.");
    }
    return locale;
  }

  private static String initialCapitals(String text) {
    StringBuilder result = new StringBuilder(text.length());
    boolean inWord = false;
    for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
      int character = text.codePointAt(at);
      result.appendCodePoint(
          inWord ? Character.toLowerCase(character) : Character.toTitleCase(character));
      inWord = Character.isLetterOrDigit(character);
    }
    return result.toString();
  }

  private static String character(long code) {
    if (code < 0
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw SqlError.BAD_ARGUMENT.with(code + " is not the code of a Unicode character.");
    }
    return Character.toString((int) code);
  }

  private static String repeat(Arguments a, String text, long times) {
    a.makeRoom((double) a.utf8(0, "").length * (double) times);
    return text.isEmpty() || times < 1 ? "" : text.repeat((int) times);
  }

  private static String overlay(Arguments a) {
    if (a.whole(2) < 1) {
      throw SqlError.BAD_ARGUMENT.with("The position " + a.whole(2) + " must be 1 or more.");
    }
    String text = a.text(0);
    long from = a.whole(2) - 1;
    long to = Math.addExact(from, a.has(3) ? a.size(3) : Characters.count(a.text(1)));
    return Characters.between(text, 0, from)
        + a.text(1)
        + text.substring(Characters.offset(text, to));
  }

  private static StoredCode.TextOfText translate(Arguments a) {
    return a.prepared(1, 3, () -> new Translation(a.text(1), a.text(2)));
  }

  private static byte[] collationKey(Arguments a) {
    record Rules(Locale locale, Collator collator) {}
    Rules rules = a.prepared(1, 5, () -> {
      Locale locale = locale(a.text(1));
      Collator collator = Collator.getInstance(locale);
      try {
        collator.setStrength(Math.toIntExact(a.whole(3, Collator.SECONDARY)));
        collator.setDecomposition(Math.toIntExact(a.whole(4, Collator.NO_DECOMPOSITION)));
      } catch (IllegalArgumentException e) {
        throw SqlError.BAD_ARGUMENT.with(
            "The strength must be from 0 to 3, and the decomposition from 0 to 2.", e);
      }
      return new Rules(locale, collator);
    });
    boolean upper = a.has(2) && (Boolean) a.value(2);
    return rules
        .collator
        .getCollationKey(upper ? a.text(0).toUpperCase(rules.locale) : a.text(0))
        .toByteArray();
  }

  private static @Nullable Object unlessEmpty(@Nullable Object value) {
    if (value instanceof List<?> elements) {
      return elements.stream().map(TextFunctions::unlessEmpty).toList();
    }
    return "".equals(value) ? null : value;
  }
}
