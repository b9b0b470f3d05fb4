package java.lang.reflect;

import basl.model.ClassFile;
import jdk.internal.reflect.ConstantPool;

/** The entries of a class's constant pool to which annotations refer. */
final class Constants extends ConstantPool {
    private final ClassFile file;

    Constants(ClassFile file) {
        this.file = file;
    }

    @Override
    public int getIntAt(int index) {
        return file.u4(file.entry(index));
    }

    @Override
    public long getLongAt(int index) {
        long low = Integer.toUnsignedLong(file.u4(file.entry(index) + Integer.BYTES));
        return (long) getIntAt(index) << Integer.SIZE | low;
    }

    @Override
    public float getFloatAt(int index) {
        return Float.intBitsToFloat(getIntAt(index));
    }

    @Override
    public double getDoubleAt(int index) {
        return Double.longBitsToDouble(getLongAt(index));
    }

    @Override
    public String getUTF8At(int index) {
        return file.text(index);
    }
}
