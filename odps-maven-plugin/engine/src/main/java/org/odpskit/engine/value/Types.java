package org.odpskit.engine.value;

import com.aliyun.odps.OdpsType;
import com.aliyun.odps.type.AbstractCharTypeInfo;
import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.DecimalTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.aliyun.odps.type.TypeInfoFactory;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The types of expressions, as the 2.0 type edition has them. */
public final class Types {
    public static final TypeInfo BOOLEAN = TypeInfoFactory.BOOLEAN;
    public static final TypeInfo TINYINT = TypeInfoFactory.TINYINT;
    public static final TypeInfo SMALLINT = TypeInfoFactory.SMALLINT;
    public static final TypeInfo INT = TypeInfoFactory.INT;
    public static final TypeInfo BIGINT = TypeInfoFactory.BIGINT;
    public static final TypeInfo FLOAT = TypeInfoFactory.FLOAT;
    public static final TypeInfo DOUBLE = TypeInfoFactory.DOUBLE;
    public static final TypeInfo DECIMAL = TypeInfoFactory.DECIMAL;
    public static final TypeInfo STRING = TypeInfoFactory.STRING;
    public static final TypeInfo BINARY = TypeInfoFactory.BINARY;
    public static final TypeInfo DATE = TypeInfoFactory.DATE;
    public static final TypeInfo DATETIME = TypeInfoFactory.DATETIME;
    public static final TypeInfo TIMESTAMP = TypeInfoFactory.TIMESTAMP;
    public static final TypeInfo INTERVAL_DAY_TIME = TypeInfoFactory.INTERVAL_DAY_TIME;
    public static final TypeInfo INTERVAL_YEAR_MONTH = TypeInfoFactory.INTERVAL_YEAR_MONTH;

    public static final TypeInfo JSON = TypeInfoFactory.JSON;

    /** The type of NULL. */
    public static final TypeInfo VOID = TypeInfoFactory.VOID;

    /** As a parameter, takes every type as it is. */
    public static final TypeInfo ANY = TypeInfoFactory.UNKNOWN;

    public static final int MAX_PRECISION = 38;
    /** Unless the extended scale is turned on. */
    public static final int MAX_SCALE = 18;

    private Types() {}

    public static TypeInfo array(TypeInfo element) {
        return TypeInfoFactory.getArrayTypeInfo(element);
    }

    public static TypeInfo map(TypeInfo key, TypeInfo value) {
        return TypeInfoFactory.getMapTypeInfo(key, value);
    }

    public static TypeInfo struct(List<String> names, List<TypeInfo> types) {
        return TypeInfoFactory.getStructTypeInfo(names, types);
    }

    /** Cuts the scale and the precision down to the largest that there are. */
    public static TypeInfo decimal(int precision, int scale) {
        return decimal(precision, scale, MAX_PRECISION);
    }

    public static TypeInfo decimal(int precision, int scale, int mostScale) {
        int keptScale = Math.min(scale, mostScale);
        return TypeInfoFactory.getDecimalTypeInfo(
                Math.max(1, Math.min(precision - scale + keptScale, MAX_PRECISION)), keptScale);
    }

    public static TypeInfo element(TypeInfo array) {
        return ((ArrayTypeInfo) array).getElementTypeInfo();
    }

    /** An array's element, a map's key and value, or a struct's fields. */
    public static List<TypeInfo> members(TypeInfo type) {
        if (type instanceof MapTypeInfo map) {
            return List.of(map.getKeyTypeInfo(), map.getValueTypeInfo());
        }
        if (type instanceof StructTypeInfo struct) {
            return struct.getFieldTypeInfos();
        }
        return type instanceof ArrayTypeInfo ? List.of(element(type)) : List.of();
    }

    /** The same complex type with other {@link #members}. */
    public static TypeInfo withMembers(TypeInfo type, List<TypeInfo> members) {
        if (type instanceof StructTypeInfo struct) {
            return struct(struct.getFieldNames(), members);
        }
        return type instanceof MapTypeInfo ? map(members.get(0), members.get(1)) : array(members.get(0));
    }

    /** The type with STRING in place of VOID, which no column has. */
    public static TypeInfo storable(TypeInfo type) {
        if (isComplex(type)) {
            return withMembers(type, members(type).stream().map(Types::storable).toList());
        }
        return type.equals(VOID) ? STRING : type;
    }

    /** The digits that a number needs as a DECIMAL. Plain DECIMAL counts as DECIMAL(38,18). */
    public static int precision(TypeInfo type) {
        return switch (type.getOdpsType()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INT -> 10;
            case BIGINT -> 19;
            case DECIMAL -> Math.min(MAX_PRECISION, ((DecimalTypeInfo) type).getPrecision());
            default -> MAX_PRECISION;
        };
    }

    public static int scale(TypeInfo type) {
        return type instanceof DecimalTypeInfo decimal ? decimal.getScale() : isInteger(type) ? 0 : MAX_SCALE;
    }

    public static boolean isInteger(TypeInfo type) {
        return isOneOf(type, OdpsType.TINYINT, OdpsType.SMALLINT, OdpsType.INT, OdpsType.BIGINT);
    }

    public static boolean isFloatingPoint(TypeInfo type) {
        return isOneOf(type, OdpsType.FLOAT, OdpsType.DOUBLE);
    }

    public static boolean isDecimal(TypeInfo type) {
        return isOneOf(type, OdpsType.DECIMAL);
    }

    public static boolean isNumber(TypeInfo type) {
        return isInteger(type) || isFloatingPoint(type) || isDecimal(type);
    }

    public static boolean isText(TypeInfo type) {
        return isOneOf(type, OdpsType.STRING, OdpsType.VARCHAR, OdpsType.CHAR);
    }

    public static boolean isTime(TypeInfo type) {
        return isOneOf(type, OdpsType.DATE, OdpsType.DATETIME, OdpsType.TIMESTAMP);
    }

    public static boolean isInterval(TypeInfo type) {
        return isOneOf(type, OdpsType.INTERVAL_DAY_TIME, OdpsType.INTERVAL_YEAR_MONTH);
    }

    public static boolean isComplex(TypeInfo type) {
        return type instanceof ArrayTypeInfo || type instanceof MapTypeInfo || type instanceof StructTypeInfo;
    }

    private static boolean isOneOf(TypeInfo type, OdpsType... kinds) {
        return Arrays.asList(kinds).contains(type.getOdpsType());
    }

    /** Whether a column can change from one type to the other without the loss of any value. */
    public static boolean keepsEveryValue(TypeInfo from, TypeInfo to) {
        boolean exact = isInteger(from) || isDecimal(from);
        return switch (to.getOdpsType()) {
            case STRING -> exact || isText(from);
            case VARCHAR, CHAR ->
                from instanceof AbstractCharTypeInfo text
                        && text.getLength() <= ((AbstractCharTypeInfo) to).getLength()
                        && (to.getOdpsType() == OdpsType.VARCHAR || from.getOdpsType() == OdpsType.CHAR);
            case SMALLINT, INT, BIGINT -> isInteger(from) && precision(from) <= precision(to);
            case FLOAT -> from.equals(TINYINT) || from.equals(SMALLINT);
            case DOUBLE -> from.equals(FLOAT) || (isInteger(from) && !from.equals(BIGINT));
            case DECIMAL ->
                exact && scale(from) <= scale(to) && precision(from) - scale(from) <= precision(to) - scale(to);
            default -> false;
        };
    }

    /** The type, its members, theirs and so on. */
    public static Stream<TypeInfo> parts(TypeInfo type) {
        return Stream.concat(Stream.of(type), members(type).stream().flatMap(Types::parts));
    }
}
