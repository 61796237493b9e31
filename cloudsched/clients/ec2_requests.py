"""The arguments of EC2's RunInstances for one VM."""

from typing import Any

from cloudsched.domain.orders import BootOrder


def run_request(order: BootOrder, group_ids: list[str], root_device: str) -> dict[str, Any]:
    tags = [{"Key": "Name", "Value": order.name}, {"Key": "csv2", "Value": order.owner}]
    request: dict[str, Any] = {
        "ImageId": order.image,
        "InstanceType": order.flavor_id,
        "MinCount": 1,
        "MaxCount": 1,
        "ClientToken": order.name,
        "SubnetId": order.network,
        "KeyName": order.keyname,
        "SecurityGroupIds": group_ids,
        "UserData": order.user_data,
        "TagSpecifications": [{"ResourceType": "instance", "Tags": tags}],
    }
    if order.volume_gb:
        volume = {"VolumeSize": order.volume_gb, "DeleteOnTermination": True}
        request["BlockDeviceMappings"] = [{"DeviceName": root_device, "Ebs": volume}]
    if order.spot_price is not None:
        # A one-time request starts its instance at once or fails, and is never renewed.
        bid = {"MaxPrice": f"{order.spot_price:f}", "SpotInstanceType": "one-time"}
        request["InstanceMarketOptions"] = {"MarketType": "spot", "SpotOptions": bid}
    return {key: value for key, value in request.items() if value}
