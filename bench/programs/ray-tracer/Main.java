import java.util.ArrayList;
import java.util.List;

/** Spheres on a chequered floor, with shadows and mirrors: short-lived vectors. SIZE is the image's side in pixels. */
public class Main {
    record Vector(double x, double y, double z) {
        Vector plus(Vector other) { return new Vector(x + other.x, y + other.y, z + other.z); }
        Vector minus(Vector other) { return new Vector(x - other.x, y - other.y, z - other.z); }
        Vector times(double factor) { return new Vector(x * factor, y * factor, z * factor); }
        double dot(Vector other) { return x * other.x + y * other.y + z * other.z; }
        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vector origin, Vector direction) {}

    record Hit(Shape shape, double distance) {}

    interface Shape {
        Hit intersect(Ray ray);
        Vector normalAt(Vector point);
        Vector colourAt(Vector point);
    }

    record Sphere(Vector centre, double radius, Vector colour) implements Shape {
        public Hit intersect(Ray ray) {
            Vector toCentre = centre.minus(ray.origin);
            double along = toCentre.dot(ray.direction), gap = radius * radius - toCentre.dot(toCentre) + along * along;
            return along < 0 || gap < 0 ? null : new Hit(this, along - Math.sqrt(gap));
        }
        public Vector normalAt(Vector point) { return point.minus(centre).unit(); }
        public Vector colourAt(Vector point) { return colour; }
    }

    static final class Floor implements Shape {
        public Hit intersect(Ray ray) { return ray.direction.y >= 0 ? null : new Hit(this, -ray.origin.y / ray.direction.y); }
        public Vector normalAt(Vector point) { return new Vector(0, 1, 0); }
        public Vector colourAt(Vector point) {
            return ((long) (Math.floor(point.x) + Math.floor(point.z)) & 1) == 0 ? new Vector(1, 1, 1) : new Vector(0.1, 0.1, 0.1);
        }
    }

    static final Vector[] LIGHTS = {new Vector(-6, 8, -2), new Vector(5, 6, 1)};

    static Hit nearest(List<Shape> scene, Ray ray) {
        Hit best = null;
        for (Shape shape : scene) {
            Hit hit = shape.intersect(ray);
            if (hit != null && hit.distance > 1e-6 && (best == null || hit.distance < best.distance)) best = hit;
        }
        return best;
    }

    static Vector trace(List<Shape> scene, Ray ray, int bounces) {
        Hit hit = nearest(scene, ray);
        if (hit == null) return new Vector(0.2, 0.3, 0.5);
        Vector point = ray.origin.plus(ray.direction.times(hit.distance)), normal = hit.shape.normalAt(point);
        Vector colour = new Vector(0, 0, 0);
        for (Vector light : LIGHTS) {
            Vector toLight = light.minus(point).unit();
            if (nearest(scene, new Ray(point, toLight)) != null) continue;
            colour = colour.plus(hit.shape.colourAt(point).times(0.4 * Math.max(0, normal.dot(toLight))));
        }
        if (bounces == 0) return colour;
        Vector mirrored = ray.direction.minus(normal.times(2 * normal.dot(ray.direction)));
        return colour.plus(trace(scene, new Ray(point, mirrored), bounces - 1).times(0.3));
    }

    static long run(int size) {
        List<Shape> scene = new ArrayList<>(List.of(new Floor()));
        for (int i = 0; i < 12; i++) {
            scene.add(new Sphere(new Vector(i % 4 * 2 - 3, 0.8, 4 + i / 4 * 2), 0.8, new Vector(i / 12.0, 0.5, 1 - i / 12.0)));
        }
        long sum = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                Vector direction = new Vector((double) column / size - 0.5, 0.2 - (double) row / size, 1).unit();
                Vector colour = trace(scene, new Ray(new Vector(0, 3, -2), direction), 4);
                sum = sum * 31 + ((int) (colour.x * 255) << 16 | (int) (colour.y * 255) << 8 | (int) (colour.z * 255));
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        Iterations.time(args, Main::run);
    }
}
