package io.bennu.bundle;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The build step that gives the product's classes ordinary code in place of the JVM's bootstraps;
 * it is not itself in the jar. A lambda, or a record's equals and hashCode, is otherwise made by a
 * code generator when it first runs, which took a quarter of the time to a first query.
 */
final class Prelinker {
  private static final String SUFFIX = ".class";

  private final Map<String, ClassNode> classes = new TreeMap<>();

  /** Takes one class of a library. A nested class's outer one must be given too. */
  void add(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    classes.put(type.name, type);
  }

  /** The class files, old and new, by their names in a jar. */
  Map<String, byte[]> link() {
    for (ClassNode type : List.copyOf(classes.values())) {
      for (MethodNode method : type.methods) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
          if (instruction instanceof InvokeDynamicInsnNode site) {
            link(type, method, site);
          }
        }
      }
    }
    Map<String, byte[]> files = new TreeMap<>();
    classes.forEach((name, type) -> {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      files.put(name + SUFFIX, writer.toByteArray());
    });
    return files;
  }

  private void link(ClassNode type, MethodNode method, InvokeDynamicInsnNode site) {
    if (site.bsm.getName().equals("metafactory")) {
      ClassNode host =
          requireNonNull(classes.get(type.nestHostClass == null ? type.name : type.nestHostClass));
      int number = host.nestMembers == null ? 0 : host.nestMembers.size();
      ClassNode lambda = LambdaClass.of(type.name + "$$" + number, host, site);
      host.visitNestMember(lambda.name);
      classes.put(lambda.name, lambda);
      method.instructions.set(
          site,
          new MethodInsnNode(Opcodes.INVOKESTATIC, lambda.name, LambdaClass.FACTORY, site.desc));
    } else if (site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")
        && !site.name.equals("toString")) {
      RecordMethods.write(type, method);
    }
  }
}
