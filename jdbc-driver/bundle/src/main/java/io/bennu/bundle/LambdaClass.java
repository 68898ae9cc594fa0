package io.bennu.bundle;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Writes the class that the JVM would make for a lambda or a method reference. */
final class LambdaClass {
  /** The static method that takes the captured values, and so the place of the call site. */
  static final String FACTORY = "of$";

  private static final String ONLY = "ONLY";
  private static final Type OBJECT = Type.getType(Object.class);

  private final ClassNode node = new ClassNode();
  private final InvokeDynamicInsnNode site;
  private final Type self;
  private final Type[] captured;
  private final Method constructor;

  private LambdaClass(String name, InvokeDynamicInsnNode site) {
    this.site = site;
    self = Type.getObjectType(name);
    captured = Type.getArgumentTypes(site.desc);
    constructor = new Method("<init>", Type.VOID_TYPE, captured);
  }

  /**
   * It joins the host's nest, so that it can call the private method that holds a lambda's body.
   */
  static ClassNode of(String name, ClassNode host, InvokeDynamicInsnNode site) {
    LambdaClass lambda = new LambdaClass(name, site);
    String[] implemented = {Type.getReturnType(site.desc).getInternalName()};
    lambda.node.visit(
        host.version,
        Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC,
        name,
        null,
        OBJECT.getInternalName(),
        implemented);
    lambda.node.visitNestHost(host.name);
    lambda.writeConstructor();
    lambda.writeFactory();
    lambda.writeCall();
    return lambda.node;
  }

  private GeneratorAdapter method(int access, Method method) {
    return new GeneratorAdapter(access, method, null, null, node);
  }

  private void writeConstructor() {
    GeneratorAdapter code = method(Opcodes.ACC_PRIVATE, constructor);
    code.loadThis();
    code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
    for (int i = 0; i < captured.length; i++) {
      node.visitField(
          Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL,
          field(i),
          captured[i].getDescriptor(),
          null,
          null);
      code.loadThis();
      code.loadArg(i);
      code.putField(self, field(i), captured[i]);
    }
    code.returnValue();
  }

  private static String field(int index) {
    return "captured" + index;
  }

  /** One that captures nothing has a single instance. */
  private void writeFactory() {
    GeneratorAdapter factory = method(Opcodes.ACC_STATIC, new Method(FACTORY, site.desc));
    GeneratorAdapter maker =
        captured.length > 0 ? factory : method(Opcodes.ACC_STATIC, new Method("<clinit>", "()V"));
    maker.newInstance(self);
    maker.dup();
    maker.loadArgs();
    maker.invokeConstructor(self, constructor);
    if (captured.length == 0) {
      node.visitField(
          Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL,
          ONLY,
          self.getDescriptor(),
          null,
          null);
      maker.putStatic(self, ONLY, self);
      maker.returnValue();
      factory.getStatic(self, ONLY, self);
    }
    factory.returnValue();
  }

  private void writeCall() {
    Type erased = (Type) site.bsmArgs[0];
    Handle target = (Handle) site.bsmArgs[1];
    Type declared = (Type) site.bsmArgs[2];
    Type owner = Type.getObjectType(target.getOwner());
    boolean constructs = target.getTag() == Opcodes.H_NEWINVOKESPECIAL;
    GeneratorAdapter code =
        method(Opcodes.ACC_PUBLIC, new Method(site.name, erased.getDescriptor()));
    List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    if (constructs) {
      code.newInstance(owner);
      code.dup();
    } else if (target.getTag() != Opcodes.H_INVOKESTATIC) {
      wanted.add(0, owner);
    }
    for (int i = 0; i < captured.length; i++) {
      code.loadThis();
      code.getField(self, field(i), captured[i]);
    }
    for (int i = 0; i < erased.getArgumentCount(); i++) {
      code.loadArg(i);
      convert(code, erased.getArgumentTypes()[i], declared.getArgumentTypes()[i]);
      convert(code, declared.getArgumentTypes()[i], wanted.get(captured.length + i));
    }
    code.visitMethodInsn(
        opcode(target),
        target.getOwner(),
        target.getName(),
        target.getDesc(),
        target.isInterface());
    if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
      convert(
          code, constructs ? owner : Type.getReturnType(target.getDesc()), erased.getReturnType());
    }
    code.returnValue();
  }

  /** Within a nest, a private method is called as any other is. */
  private static int opcode(Handle target) {
    return switch (target.getTag()) {
      case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
      case Opcodes.H_NEWINVOKESPECIAL -> Opcodes.INVOKESPECIAL;
      default -> target.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
    };
  }

  private static void convert(GeneratorAdapter code, Type from, Type to) {
    boolean fromObject = from.getSort() >= Type.ARRAY;
    boolean toObject = to.getSort() >= Type.ARRAY;
    if (from.equals(to)) {
      return;
    } else if (fromObject && toObject) {
      code.checkCast(to);
    } else if (toObject) {
      code.valueOf(from);
    } else if (from.equals(Type.getType(Character.class))) {
      code.unbox(Type.CHAR_TYPE);
      code.cast(Type.CHAR_TYPE, to);
    } else if (fromObject) {
      code.unbox(to);
    } else {
      code.cast(from, to);
    }
  }
}
