struct Particle {
    float3 position;
    float3 velocity;
};

cbuffer Step {
    float seconds;
    float3 gravity;
};
RWStructuredBuffer<Particle> particles;

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    particles[index].velocity += gravity * seconds;
    particles[index].position += particles[index].velocity * seconds;
}
