package io.bennu.bundle;

import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.RecordComponentNode;

/** Writes the equals or hashCode that the JVM would make for a record. */
final class RecordMethods {
  private static final int MULTIPLIER = 31;
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type OBJECTS = Type.getType(Objects.class);

  private final Type self;
  private final List<RecordComponentNode> components;
  private final GeneratorAdapter code;

  private RecordMethods(ClassNode type, MethodNode method) {
    self = Type.getObjectType(type.name);
    components = type.recordComponents == null ? List.of() : type.recordComponents;
    code = new GeneratorAdapter(method, method.access, method.name, method.desc);
  }

  /** Replaces the method's body. */
  static void write(ClassNode type, MethodNode method) {
    method.instructions.clear();
    method.localVariables = null;
    RecordMethods writer = new RecordMethods(type, method);
    if (method.name.equals("equals")) {
      writer.writeEquals();
    } else {
      writer.writeHashCode();
    }
  }

  private void writeHashCode() {
    code.push(0);
    for (RecordComponentNode component : components) {
      Type type = Type.getType(component.descriptor);
      code.push(MULTIPLIER);
      code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
      code.loadThis();
      code.getField(self, component.name, type);
      code.invokeStatic(
          helper(type), new Method("hashCode", Type.INT_TYPE, new Type[] {general(type)}));
      code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
    code.returnValue();
  }

  private void writeEquals() {
    Label equal = new Label();
    Label differs = new Label();
    code.loadThis();
    code.loadArg(0);
    code.ifCmp(OBJECT, GeneratorAdapter.EQ, equal);
    code.loadArg(0);
    code.instanceOf(self);
    code.ifZCmp(GeneratorAdapter.EQ, differs);
    for (RecordComponentNode component : components) {
      Type type = Type.getType(component.descriptor);
      code.loadThis();
      code.getField(self, component.name, type);
      code.loadArg(0);
      code.checkCast(self);
      code.getField(self, component.name, type);
      Type[] pair = {general(type), general(type)};
      boolean isObject = pair[0].equals(OBJECT);
      code.invokeStatic(
          helper(type),
          isObject
              ? new Method("equals", Type.BOOLEAN_TYPE, pair)
              : new Method("compare", Type.INT_TYPE, pair));
      code.ifZCmp(isObject ? GeneratorAdapter.EQ : GeneratorAdapter.NE, differs);
    }
    answer(equal, true);
    answer(differs, false);
  }

  private void answer(Label label, boolean value) {
    code.mark(label);
    Object[] locals = {self.getInternalName(), OBJECT.getInternalName()};
    code.visitFrame(Opcodes.F_NEW, locals.length, locals, 0, new Object[0]);
    code.push(value);
    code.returnValue();
  }

  /** The type that {@link #helper} takes such a value as. */
  private static Type general(Type type) {
    return switch (type.getSort()) {
      case Type.OBJECT, Type.ARRAY -> OBJECT;
      case Type.BYTE, Type.SHORT, Type.CHAR -> Type.INT_TYPE;
      default -> type;
    };
  }

  /** The class whose static methods hash and compare such values. */
  private static Type helper(Type type) {
    return switch (general(type).getSort()) {
      case Type.BOOLEAN -> Type.getType(Boolean.class);
      case Type.INT -> Type.getType(Integer.class);
      case Type.LONG -> Type.getType(Long.class);
      case Type.FLOAT -> Type.getType(Float.class);
      case Type.DOUBLE -> Type.getType(Double.class);
      default -> OBJECTS;
    };
  }
}
