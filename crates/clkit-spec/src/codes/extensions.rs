//! The error codes of extensions and vendors.

use super::entry::Entry;

macro_rules! extension_codes {
    (@name) => { None };
    (@name $name:ident) => { Some(stringify!($name)) };
    ($(
        $number:literal $($name:ident)?
        { meaning: $meaning:literal, causes: $causes:expr, hint: $hint:literal, }
    )*) => {
        pub(super) const EXTENSIONS: &[Entry] = &[$(Entry {
            number: $number,
            name: extension_codes!(@name $($name)?),
            meaning: $meaning,
            causes: &$causes,
            hint: $hint,
        }),*];
    };
}

extension_codes! {
    -1000 CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR {
        meaning: "OpenCL cannot share with this OpenGL context",
        causes: [
            "No OpenGL context is current on this thread",
            "OpenGL runs on another GPU, as on many laptops",
        ],
        hint: "make the OpenGL context current, and use the device that `clGetGLContextInfoKHR` \
            names",
    }
    -1002 CL_INVALID_D3D10_DEVICE_KHR {
        meaning: "OpenCL cannot share with this Direct3D 10 device",
        causes: ["It is on another GPU, or is not the one that the context was made with"],
        hint: "pass the Direct3D 10 device of the GPU that OpenCL uses",
    }
    -1003 CL_INVALID_D3D10_RESOURCE_KHR {
        meaning: "OpenCL cannot share this Direct3D 10 resource",
        causes: [
            "It is of a kind that cannot be shared, or was made on another Direct3D 10 device",
        ],
        hint: "pass a live resource of the context's Direct3D 10 device",
    }
    -1004 CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR {
        meaning: "OpenCL holds this Direct3D 10 resource already",
        causes: ["It was acquired twice"],
        hint: "call `clEnqueueReleaseD3D10ObjectsKHR` before acquiring it again",
    }
    -1005 CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR {
        meaning: "A Direct3D 10 resource was used while OpenCL did not hold it",
        causes: ["It was never acquired, or was released already"],
        hint: "call `clEnqueueAcquireD3D10ObjectsKHR` first",
    }
    -1006 CL_INVALID_D3D11_DEVICE_KHR {
        meaning: "OpenCL cannot share with this Direct3D 11 device",
        causes: ["It is on another GPU, or is not the one that the context was made with"],
        hint: "pass the Direct3D 11 device of the GPU that OpenCL uses",
    }
    -1007 CL_INVALID_D3D11_RESOURCE_KHR {
        meaning: "OpenCL cannot share this Direct3D 11 resource",
        causes: [
            "It is of a kind that cannot be shared, or was made on another Direct3D 11 device",
        ],
        hint: "pass a live resource of the context's Direct3D 11 device",
    }
    -1008 CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR {
        meaning: "OpenCL holds this Direct3D 11 resource already",
        causes: ["It was acquired twice"],
        hint: "call `clEnqueueReleaseD3D11ObjectsKHR` before acquiring it again",
    }
    -1009 CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR {
        meaning: "A Direct3D 11 resource was used while OpenCL did not hold it",
        causes: ["It was never acquired, or was released already"],
        hint: "call `clEnqueueAcquireD3D11ObjectsKHR` first",
    }
    -1010 CL_INVALID_DX9_MEDIA_ADAPTER_KHR {
        meaning: "OpenCL cannot share with this DirectX 9 adapter",
        causes: ["It is on another GPU, or is not the one that the context was made with"],
        hint: "pass the DirectX 9 adapter of the GPU that OpenCL uses",
    }
    -1011 CL_INVALID_DX9_MEDIA_SURFACE_KHR {
        meaning: "OpenCL cannot share this DirectX 9 surface",
        causes: [
            "It is of a kind that cannot be shared, or was made on another DirectX 9 adapter",
        ],
        hint: "pass a live surface of the context's DirectX 9 adapter",
    }
    -1012 CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR {
        meaning: "OpenCL holds this DirectX 9 surface already",
        causes: ["It was acquired twice"],
        hint: "call `clEnqueueReleaseDX9MediaSurfacesKHR` before acquiring it again",
    }
    -1013 CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR {
        meaning: "A DirectX 9 surface was used while OpenCL did not hold it",
        causes: ["It was never acquired, or was released already"],
        hint: "call `clEnqueueAcquireDX9MediaSurfacesKHR` first",
    }
    -1057 CL_DEVICE_PARTITION_FAILED_EXT {
        meaning: "`clCreateSubDevicesEXT` could not divide the device",
        causes: ["The parts do not fit its compute units"],
        hint: "ask for fewer or smaller sub-devices",
    }
    -1058 CL_INVALID_PARTITION_COUNT_EXT {
        meaning: "The counts given to `clCreateSubDevicesEXT` are wrong",
        causes: ["They add up to too many compute units"],
        hint: "ask for no more compute units than the device has",
    }
    -1059 CL_INVALID_PARTITION_NAME_EXT {
        meaning: "The compute units given to `clCreateSubDevicesEXT` are wrong",
        causes: ["One does not exist, or is named twice"],
        hint: "name each compute unit at most once",
    }
    -1092 CL_EGL_RESOURCE_NOT_ACQUIRED_KHR {
        meaning: "An EGL image was used while OpenCL did not hold it",
        causes: ["It was never acquired, or was released already"],
        hint: "call `clEnqueueAcquireEGLObjectsKHR` first",
    }
    -1093 CL_INVALID_EGL_OBJECT_KHR {
        meaning: "The object is not an EGL image",
        causes: ["The image was destroyed, or belongs to another display"],
        hint: "pass an object from `clCreateFromEGLImageKHR`, made of a live `EGLImage`",
    }
    -1094 CL_INVALID_ACCELERATOR_INTEL {
        meaning: "The handle is not an accelerator",
        causes: ["Making it failed, or it was released"],
        hint: "pass a live object from `clCreateAcceleratorINTEL`",
    }
    -1095 CL_INVALID_ACCELERATOR_TYPE_INTEL {
        meaning: "The accelerator's type is wrong",
        causes: ["The type is unknown, or differs from the parameter's type"],
        hint: "use the type of accelerator that the kernel needs",
    }
    -1096 CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL {
        meaning: "The accelerator's descriptor is wrong",
        causes: ["A field is unset, or the descriptor is for another type"],
        hint: "check the descriptor's fields and its size",
    }
    -1097 CL_ACCELERATOR_TYPE_NOT_SUPPORTED_INTEL {
        meaning: "The device lacks this accelerator",
        causes: ["It has no motion estimation hardware"],
        hint: "choose a device that lists the accelerator's extension",
    }
    -1098 CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL {
        meaning: "OpenCL cannot share with this VA-API display",
        causes: ["It is on another GPU, or is not the one that the context was made with"],
        hint: "pass the VA-API display of the GPU that OpenCL uses",
    }
    -1099 CL_INVALID_VA_API_MEDIA_SURFACE_INTEL {
        meaning: "OpenCL cannot share this VA-API surface",
        causes: ["It is of a kind that cannot be shared, or was made on another VA-API display"],
        hint: "pass a live surface of the context's VA-API display",
    }
    -1100 CL_VA_API_MEDIA_SURFACE_ALREADY_ACQUIRED_INTEL {
        meaning: "OpenCL holds this VA-API surface already",
        causes: ["It was acquired twice"],
        hint: "call `clEnqueueReleaseVA_APIMediaSurfacesINTEL` before acquiring it again",
    }
    -1101 CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL {
        meaning: "A VA-API surface was used while OpenCL did not hold it",
        causes: ["It was never acquired, or was released already"],
        hint: "call `clEnqueueAcquireVA_APIMediaSurfacesINTEL` first",
    }
    -1108 CL_COMMAND_TERMINATED_ITSELF_WITH_FAILURE_ARM {
        meaning: "A kernel on an Arm GPU stopped itself and reported failure",
        causes: ["It called `arm_terminate_kernel`"],
        hint: "find the condition under which the kernel ends itself",
    }
    -1121 CL_CONTEXT_TERMINATED_KHR {
        meaning: "The context has been shut down",
        causes: ["`clTerminateContextKHR` was called on it"],
        hint: "release the context's objects, and make a new context",
    }
    -1126 CL_CANCELLED_IMG {
        meaning: "The command was cancelled",
        causes: ["`clCancelCommandsIMG` was called on its event"],
        hint: "enqueue the command again if it is still wanted",
    }
    -1138 CL_INVALID_COMMAND_BUFFER_KHR {
        meaning: "The handle is not a command buffer",
        causes: ["Making it failed, or it was released"],
        hint: "pass a live object from `clCreateCommandBufferKHR`",
    }
    -1139 CL_INVALID_SYNC_POINT_WAIT_LIST_KHR {
        meaning: "The list of sync points is wrong",
        causes: ["Its count and its pointer disagree", "A sync point is another command buffer's"],
        hint: "wait only for sync points of the same command buffer",
    }
    -1140 CL_INCOMPATIBLE_COMMAND_QUEUE_KHR {
        meaning: "The queue does not suit the command buffer",
        causes: [
            "Its device or properties differ",
            "It lacks a property that command buffers need on this device",
        ],
        hint: "use a queue with the device and properties of the one that recorded it",
    }
    -1141 CL_INVALID_MUTABLE_COMMAND_KHR {
        meaning: "The handle is not a command that can be updated",
        causes: ["It is unset, or belongs to another command buffer"],
        hint: "pass the handle that recording the command gave",
    }
    -1142 CL_INVALID_SEMAPHORE_KHR {
        meaning: "The handle is not a semaphore",
        causes: ["Making or importing it failed, or it was released"],
        hint: "pass a live object from `clCreateSemaphoreWithPropertiesKHR`",
    }
    -9999 {
        meaning: "NVIDIA's own code for a kernel's illegal read or write",
        causes: [
            "A kernel went out of bounds, often since the global size was rounded up with no `if \
                (i < n)`",
            "A buffer was sized in elements, not bytes",
            "A pointer was cast to a vector type that it is not aligned for",
        ],
        hint: "check each index against its buffer's length; `clkit sanitize -- ./program` finds \
            an access that is out of bounds",
    }
}
