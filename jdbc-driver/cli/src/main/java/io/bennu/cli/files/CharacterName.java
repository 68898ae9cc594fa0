package io.bennu.cli.files;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option that is one character, which may be hard to type. */
public final class CharacterName implements ITypeConverter<Character> {
  @Override
  public Character convert(String text) {
    char named;
    if (text.equals("tab") || text.equals("\\t")) {
      named = '\t';
    } else if (text.matches("\\^[A-Z]")) {
      named = (char) (text.charAt(1) - 'A' + 1);
    } else if (text.length() == 1) {
      named = text.charAt(0);
    } else {
      throw new TypeConversionException("give one character, 'tab', or a control such as ^A");
    }
    if (named == '\r' || named == '\n') {
      throw new TypeConversionException("a line end cannot have another meaning");
    }
    return named;
  }
}
